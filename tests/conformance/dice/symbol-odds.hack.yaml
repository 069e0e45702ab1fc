# Two dice with no heat and some hit: (3/4)² − (1/4)².
hackdsl: 1
dice:
  spark: [blank, hit, hit+hit, hit+heat]
states:
  begin:
    let:
      bag: 2d[spark]
    go: won if bag.hit > 0 and bag.heat == 0 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/2}}
