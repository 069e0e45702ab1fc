"""A game in progress: moves, events and views. No I/O."""
