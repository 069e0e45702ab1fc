"""Odds, hints and simulations, computed from a solution or a policy."""
