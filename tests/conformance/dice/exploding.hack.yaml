# A new die; the same die; a new die less 1; and a lower threshold.
hackdsl: 1
vars:
  new_dice: len(d6!)
  same_die: max(d6!!)
  less_one: d6!p
  sooner: d6!>=5
  test: d6! >= 5
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    faces: [6, 6, 2, 6, 6, 2, 6, 6, 2, 5, 6, 4, 5]
    vars:
      new_dice: 3
      same_die: 14
      less_one: 12
      sooner: 15
      test: true
