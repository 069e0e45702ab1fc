# A refusal deep in a move takes back what the move had set.
hackdsl: 1
vars: {coins: 3}
states:
  shop:
    actions:
      buy:
        set: {coins: coins - 2}
        cases:
          broke:
            when: coins < 0
            refuse: You are {-coins} short.
      leave: {go: done}
outcomes:
  done: {}
examples:
  second: {moves: [buy, buy], refused: You are 1 short., vars: {coins: 1}}
