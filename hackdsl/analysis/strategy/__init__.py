"""Fit a short list of ordered tactics to a scene, and measure it."""
