"""Solve a graph stored in arrays: first in floats with proven bounds, and then exactly."""
