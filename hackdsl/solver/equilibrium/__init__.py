"""Solve zero-sum games that need mixed strategies: private state, hidden or simultaneous moves.

A *position* is a state that is common knowledge. From each, a *stage* of hidden play leads to other
positions or to terminals. Side 0 maximises the payoff, and side 1 minimises it.
"""
