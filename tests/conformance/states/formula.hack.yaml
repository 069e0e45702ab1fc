# Rules see only a formula's value, `none` if it divides by zero.
hackdsl: 1
states:
  puzzle:
    actions:
      answer:
        args:
          value: {formula: "[3, 3, 8, 8]"}
        go: broken if value == none else won if value == 24 else lost
outcomes: {won: {win: true}, lost: {}, broken: {}}
examples:
  through fractions: {moves: ["8/(3-8/3)"], outcome: won}
  some of the numbers: {moves: [answer 3*8], outcome: won}
  wrong: {moves: [3+8], outcome: lost}
  by zero: {moves: ["8/(3-3)"], outcome: broken}
  used too often: {moves: [8+8+8], refused: true}
  not on offer: {moves: [4*6], refused: true}
