"""Small helpers that know nothing of rulesets."""
