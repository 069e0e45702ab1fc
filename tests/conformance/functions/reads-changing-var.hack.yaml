# The same call gives a new chance once a var has changed: 1/2 × 1/3.
hackdsl: 1
functions:
  passes: 1d(sides) == 1
vars: {sides: 2}
states:
  begin:
    let: {first: passes}
    set: {sides: 3}
    go: won if first and passes else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/6}}
