"""Solve a game in numeric form. This package is independent of rulesets."""
