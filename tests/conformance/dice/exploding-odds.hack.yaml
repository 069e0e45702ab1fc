# 9 or more takes a 6 and then 3 or more: 1/6 × 2/3.
hackdsl: 1
states:
  begin:
    go: won if (d6!) >= 9 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 11.111111%}}
