# `faces` scripts a draw by its item.
hackdsl: 1
vars:
  deck: [2, 2, 5, 9]
  cut: one_of(deck)
  hand: draw(deck, 2)
  held: sort(hand)
  left: deck - hand
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    faces: [9, 5, 2]
    vars:
      cut: 9
      held: [2, 5]
      left: [2, 9]
