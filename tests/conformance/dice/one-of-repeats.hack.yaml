# An item that is listed twice comes up twice as often.
hackdsl: 1
states:
  begin:
    go: one_of([won, lost, won])
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 2/3}}
  scripted: {faces: [lost], outcome: lost}
