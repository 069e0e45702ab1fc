hackdsl: 1
vars:
  bonus: 2 if 1d2 == 1 else none
  total: bonus + 1  # error: none-used
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  no bonus: {faces: [2], outcome: done}
