hackdsl: 1
states:
  ruling:
    seat: gm
    actions:
      rate:
        args:
          target: {range: 1..6, default: 5}
        go: won if 1d6 >= target else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/3}}
