# In a loop, the slow move's 1 to 1 beats the quick move's 2 to 3.
hackdsl: 1
states:
  try:
    actions:
      quick: {go: won if 1d5 <= 2 else lost}
      slow:
        let: {die: d%}
        go: won if die == 100 else lost if die == 1 else try
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/2}}
