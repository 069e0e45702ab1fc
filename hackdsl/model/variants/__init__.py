"""Merge variants and scenes into the rules that they inherit."""
