"""Queries on a ruleset or a game in progress: odds, hints, bots, simulation and examples."""
