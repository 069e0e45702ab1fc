"""Parsers for YAML and expressions. Every node has a source span."""
