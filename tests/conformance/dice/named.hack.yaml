hackdsl: 1
dice:
  key: 0..9
  odd: [1, 1, 3, -5]
vars:
  keys: 2d[key]
  odds: 2d[odd] + 0
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    faces: [0, 9, 3, -5]
    vars:
      keys: 9
      odds: -2
