# The solver reports a fault that can happen, and gives no figure.
hackdsl: 1
states:
  begin:
    go: won if 12 % (1d6 - 1) == 0 else lost  # error: division-by-zero
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 2/3}}
