"""Compiled rulesets, encounters, and the values carried between encounters."""
