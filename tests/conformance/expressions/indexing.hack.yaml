# Lists are counted from 0, and a part includes both its ends.
hackdsl: 1
vars:
  xs: "[10, 20, 30, 40]"
  first: xs[0]
  last: xs[-1]
  part: xs[1..2]
  nested: "[[1, 2], [3, 4]][1][0]"
  length: len(xs)
  backwards: len(3..2)
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      first: 10
      last: 40
      part: [20, 30]
      nested: 3
      length: 4
      backwards: 0
