"""Compare the rulesets of a git working tree with those of an earlier revision."""
