# A guard may read a formula's value: the best even one from 3 and 5 is 8.
hackdsl: 1
states:
  puzzle:
    actions:
      answer:
        args: {value: {formula: "[3, 5]"}}
        when: value != none and value % 2 == 0
        go: won if 1d20 <= value else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odd: {moves: [3*5], refused: true}
  odds: {odds: {won: 2/5}}
