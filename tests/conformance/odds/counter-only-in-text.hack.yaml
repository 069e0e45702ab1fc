# A count that only text reads does not make the game infinite.
hackdsl: 1
vars: {turns: 0}
states:
  try:
    set: {turns: turns + 1}
    say: Turn {turns}, and {20d20} sparks fly.
    go: try if 1d3 == 1 else won if 1d4 == 1 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/4}}
