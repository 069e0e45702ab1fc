# `round` takes halves away from zero.
hackdsl: 1
vars:
  down: floor(7/2)
  below: floor(-7/2)
  up: ceil(7/2)
  above: ceil(-7/2)
  half: round(5/2)
  minus_half: round(-5/2)
  near: round(7/3)
  size: abs(-7/2)
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      down: 3
      below: -4
      up: 4
      above: -3
      half: 3
      minus_half: -3
      near: 2
      size: 7/2
