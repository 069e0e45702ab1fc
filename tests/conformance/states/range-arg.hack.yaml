# The ends of a range may be computed, and `when` may read the args.
hackdsl: 1
vars: {coins: 5}
states:
  shop:
    actions:
      pay:
        args: {amount: 1..coins}
        when: amount != 3
        set: {coins: coins - amount}
      leave: {go: done}
outcomes:
  done: {}
examples:
  paid: {moves: [pay 4, pay 1], vars: {coins: 0}}
  too much: {moves: [pay 4, pay 2], refused: true}
  guarded: {moves: [pay 3], refused: true}
  not whole: {moves: [pay 1.5], refused: true}
