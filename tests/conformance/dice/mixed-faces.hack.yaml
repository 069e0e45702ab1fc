# Faces are all numbers or all symbols.
hackdsl: 1
dice:
  odd: [1, 2, hit]  # error: bad-dice
