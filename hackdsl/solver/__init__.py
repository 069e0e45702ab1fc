"""Exact odds and best play, using only the information that each seat can observe."""
