# Win on a 6, lose on a 1 or 2, and otherwise roll again.
hackdsl: 1
states:
  try:
    let: {die: 1d6}
    go: won if die == 6 else lost if die <= 2 else try
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/3, lost: 2/3}}
