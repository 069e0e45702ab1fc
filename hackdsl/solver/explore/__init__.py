"""Build a game's graph incrementally."""
