hackdsl: 1
vars:
  deck: [1, 2]
  hand: draw(deck, 3)  # error: failed-lookup
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  deal: {outcome: done}
