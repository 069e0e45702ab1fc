# Either end of a part may count from the back.
hackdsl: 1
vars:
  xs: [10, 20, 30]
  tail: xs[1..-1]
  ends: xs[-2..-1]
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      tail: [20, 30]
      ends: [20, 30]
