"""Explore a scene's state space to find runtime errors."""
