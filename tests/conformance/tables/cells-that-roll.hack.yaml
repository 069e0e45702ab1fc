# A cell is an expression, and rolls afresh at each lookup.
hackdsl: 1
inputs: {bonus: 10}
tables:
  damage: {gives: value, rows: {knife: 1d4 + bonus, fist: 1}}
vars:
  first: damage(knife)
  bare: damage(fist)
  second: damage(knife)
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    faces: [3, 2]
    vars:
      first: 13
      bare: 1
      second: 12
