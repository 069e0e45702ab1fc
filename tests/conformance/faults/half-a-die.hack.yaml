hackdsl: 1
vars:
  size: 3
  pool: (size / 2)d6  # error: bad-dice
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  odd: {outcome: done}
