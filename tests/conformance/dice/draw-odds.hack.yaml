# Without replacement, both of two aces among five cards: 1 in 10.
hackdsl: 1
states:
  begin:
    go: won if count(draw([1, 1, 2, 3, 4], 2) == 1) == 2 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/10}}
