# (1d2)d4 makes 4 with 1/2 × 1/4 + 1/2 × 3/16.
hackdsl: 1
states:
  begin:
    go: won if (1d2)d4 == 4 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 7/32}}
