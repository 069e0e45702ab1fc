"""Compilation of a plan to closures, and the machine that executes them."""
