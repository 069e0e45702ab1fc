"""Semantic checks for rulesets that pass name resolution and type checking."""
