# A negative number on offer can be typed, with or without brackets.
hackdsl: 1
inputs: {a: {default: -2, range: -9..9}}
states:
  ask:
    actions:
      make:
        args:
          x:
            formula: "[a, 3]"
        go: won if x == a * 3 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  solved: {odds: {win: 1}}
  bare: {moves: [-2*3], outcome: won}
  bracketed: {moves: [3*(-2)], outcome: won}
  not on offer: {moves: [-3], refused: true}
