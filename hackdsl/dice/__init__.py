"""Dice specifications, rolling and exact distributions, independent of any ruleset."""
