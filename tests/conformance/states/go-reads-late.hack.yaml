# A state's own `go` is worked out after the action, and rolls then.
hackdsl: 1
vars: {bonus: 0}
states:
  door:
    actions:
      prepare: {set: {bonus: 1d2}}
    go: won if 1d4 <= bonus else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  scripted: {faces: [2, 2], moves: [prepare], outcome: won}
  odds: {odds: {won: 3/8}}
