# Dice roll once, from left to right.
hackdsl: 1
vars:
  digits: 1d6 * 10 + 1d6
  gap: 1d6 - 1d6
  sized: (1d4)d6
  pair: "[1d6, 1d6]"
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    faces: [2, 5, 1, 4, 2, 5, 6, 4, 3]
    vars:
      digits: 25
      gap: -3
      sized: 11
      pair: [4, 3]
