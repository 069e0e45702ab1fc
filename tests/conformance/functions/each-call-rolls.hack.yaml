# Two calls are two rolls, but an arg is rolled once.
hackdsl: 1
functions:
  die: 1d6
  same: {args: [n], value: n == n}
states:
  begin:
    go: won if die == die and same(1d6) else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/6}}
