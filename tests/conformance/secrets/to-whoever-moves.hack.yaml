# `to` may be an expression.
hackdsl: 1
seats: [ada, bo]
vars: {me: bo}
states:
  turn:
    seat: me
    actions:
      peek: {to: me, say: "You see {1d9999}."}
      leave: {go: done}
outcomes:
  done: {}
examples:
  peeked:
    faces: [4321]
    moves: [peek]
    # bo sees: 4321
    # ada never sees: 4321
