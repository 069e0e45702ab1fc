hackdsl: 1
vars:
  xs: [5, 6]
  it: xs[1d2]  # error: failed-lookup
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  a two: {faces: [2], outcome: done}
