"""Analyses and rewrites of a plan that shrink its state space."""
