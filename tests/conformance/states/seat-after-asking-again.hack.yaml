# The seat is an expression, read each time that the state asks.
hackdsl: 1
seats: [ada, bo]
vars: {me: ada}
states:
  turn:
    seat: me
    actions:
      pass: {when: me == ada, set: {me: bo}}
      fold: {when: me == bo, go: won}
      fight: {when: me == bo, go: lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 0}}
