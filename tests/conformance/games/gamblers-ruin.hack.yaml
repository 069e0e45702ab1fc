# From 3 coins to 10: 3/10 if fair, and (2³ − 1)/(2¹⁰ − 1) at odds of 1 to 2.
hackdsl: 1
inputs: {sides: 2}
vars: {coins: 3}
states:
  bet:
    set:
      coins: coins + (1 if 1d(sides) == 1 else -1)
    go: won if coins == 10 else lost if coins == 0 else bet
outcomes:
  won: {win: true}
  lost: {}
examples:
  fair: {odds: {won: 3/10}}
  unfair: {set: {sides: 3}, odds: {won: 7/1023}}
