"""Saved games: their format, migrations and files."""
