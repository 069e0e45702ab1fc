hackdsl: 1
vars:
  on_three: d6!3
  big: d(66)
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    faces: [3, 6, 17]
    vars:
      on_three: 9
      big: 17
