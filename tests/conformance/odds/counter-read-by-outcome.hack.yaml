# A var that only an outcome's text and cases read changes no chance.
hackdsl: 1
vars: {turns: 0}
states:
  try:
    set: {turns: turns + 1}
    go: try if 1d2 == 1 else won if 1d3 == 1 else lost
outcomes:
  won:
    win: true
    cases:
      quick: {when: turns < 3, say: Quick work.}
  lost: It took {turns} turns.
examples:
  odds: {odds: {won: 1/3}}
