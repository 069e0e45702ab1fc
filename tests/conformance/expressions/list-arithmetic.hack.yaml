# `+` joins, and `-` takes out one of each item on the right.
hackdsl: 1
vars:
  xs: [3, 1, 3]
  joined: xs + [2]
  fewer: sort(xs - [3])
  both: xs - [3, 3]
  absent: xs - [9]
  total: sum(xs)
  same: xs == [3, 1, 3]
  reordered: xs == [1, 3, 3]
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      joined: [3, 1, 3, 2]
      fewer: [1, 3]
      both: [1]
      absent: [3, 1, 3]
      total: 7
      same: true
      reordered: false
