# Row keys as books print them.
hackdsl: 1
tables:
  band:
    gives: number
    rows:
      ≤-5: 1
      -4--2: 2
      -1–0: 3
      1, 3, 5: 4
      2, 4: 5
      6: 6
      7+: 7
vars:
  found: "[band(n) for n in [-99, -5, -4, -2, 0, 1, 4, 5, 6, 7, 99]]"
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      found: [1, 1, 2, 2, 3, 4, 5, 4, 6, 7, 7]
