# Modifiers apply in written order.
hackdsl: 1
vars:
  explode_first: 2d6!kh1
  keep_first: 2d6kh1!
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    faces: [6, 2, 4, 6, 2, 4]
    vars:
      explode_first: 6
      keep_first: 10
