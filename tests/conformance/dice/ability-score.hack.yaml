# 4d6 less the lowest makes 18 in 21 rolls of 1,296.
hackdsl: 1
states:
  begin:
    go: won if 4d6dl1 == 18 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 21/1296}}
