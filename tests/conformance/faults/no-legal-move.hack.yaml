hackdsl: 1
vars: {coins: 1}
states:
  shop:  # error: no-legal-move
    actions:
      buy: {when: coins > 0, set: {coins: coins - 1}}
      retire: {when: coins > 5, go: done}
outcomes:
  done: {}
examples:
  broke: {moves: [buy]}
