"""Load ruleset files, merge them with their bases, and build immutable definitions."""
