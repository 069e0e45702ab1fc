hackdsl: 1
vars:
  equal: count([1 == 1, 1 == 2, 2/4 == 0.5])
  unequal: count([1 != 1, 1 != 2])
  less: count([1 < 2, 2 < 2, 3 < 2])
  at_most: count([1 <= 2, 2 <= 2, 3 <= 2])
  more: count([1 > 2, 2 > 2, 3 > 2])
  at_least: count([1 >= 2, 2 >= 2, 3 >= 2])
  member: 2 in [1, 2]
  stranger: 2 not in [1, 2]
  between: 3/2 in 1..2
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      equal: 2
      unequal: 1
      less: 1
      at_most: 2
      more: 1
      at_least: 2
      member: true
      stranger: false
      between: false
