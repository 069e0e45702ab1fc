# Dice are hidden when their number depends on a secret.
hackdsl: 1
vars:
  guards: {start: 1d3, secret: true}
states:
  begin:
    go: won if (guards)d6 < 20 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  one guard: {faces: [1, 4], outcome: won}
  three guards:
    faces: [3, 1, 2, 3]
    outcome: won
    # player cannot tell from: one guard
