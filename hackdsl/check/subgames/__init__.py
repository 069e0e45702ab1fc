"""Subgames: each is lowered alone, and its blocks and slots are then linked into the host's."""
