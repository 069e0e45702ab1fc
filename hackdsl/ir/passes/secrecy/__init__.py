"""Information-flow analysis: compute who sees each value, and report leaked secrets.

Play, the solver and the exporters read the results: `Slot.audience`, `Statement.audience`,
`dice_audience` and `trace_audience`, and `Move.audience`.
"""
