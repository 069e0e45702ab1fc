# With no evidence, one guess in three is right.
hackdsl: 1
vars:
  cup: {start: 1d3, secret: true}
states:
  clue: {go: table}
  table:
    actions:
      lift:
        args: {number: 1..3}
        go: won if number == cup else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/3}}
