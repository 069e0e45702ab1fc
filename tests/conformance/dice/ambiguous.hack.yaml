# Notation that other rollers read in different ways is refused.
hackdsl: 1
vars:
  a: 4d6k3  # error: ambiguous-dice
  b: 4d6d1  # error: ambiguous-dice
  c: 1d4d6  # error: ambiguous-dice
  e: 2d6r1  # error: ambiguous-dice
  f: 1d6x10  # error: ambiguous-dice
  g: d6!=3  # error: ambiguous-dice
  h: d6!>5  # error: ambiguous-dice
  i: d66  # error: ambiguous-dice
  j: (-2)d6  # error: ambiguous-dice
  k: d1!  # error: bad-dice
states:
  begin: {go: done}
outcomes:
  done: {}
