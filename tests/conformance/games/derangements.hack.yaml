# Five hats go back at random, and nobody gets their own: 44 orders of 120.
hackdsl: 1
states:
  begin:
    let:
      hats: draw(0..4, 5)
    go: won if all(hats[n] != n for n in 0..4) else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 44/120}}
