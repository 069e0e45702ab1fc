"""Rosters are tables with user-supplied rows: parse those rows, and recheck the rules with them."""
