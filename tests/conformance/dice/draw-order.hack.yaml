# A drawn list is in no set order: either card may be on top.
hackdsl: 1
states:
  begin:
    let:
      hand: draw(1..3, 2)
    go: won if hand[0] > hand[1] else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/2}}
