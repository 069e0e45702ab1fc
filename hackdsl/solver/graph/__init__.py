"""Compute the values of a game graph under best play."""
