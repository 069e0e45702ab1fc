# `all` runs every item that is on offer, in order.
hackdsl: 1
lists:
  upkeep:
    chooser: all
    items:
      earn: {set: {coins: coins + 3}}
      rob: {when: coins > 99, set: {coins: 0}}
      invest: {set: {coins: coins * 2}}
vars: {coins: 1}
states:
  begin: {pick: upkeep, go: done}
outcomes:
  done: {}
examples:
  run: {vars: {coins: 8}}
