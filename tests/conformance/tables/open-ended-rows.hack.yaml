hackdsl: 1
tables:
  band: {gives: number, rows: {6-: 1, 7-11: 2, 12 or more: 3}}
vars:
  found: "[band(n) for n in [-9, 6, 7, 11, 12, 99]]"
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      found: [1, 1, 2, 2, 3, 3]
