# An exploding d6 is even with 2/6 + 1/6 of the same again.
hackdsl: 1
states:
  begin: {go: won if (d6!) % 2 == 0 else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds:
    odds: {won: 40.0000%}
    # inexact: 2/5
