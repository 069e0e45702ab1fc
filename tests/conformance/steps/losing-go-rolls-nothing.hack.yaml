# A `go` that is overruled is a branch not taken.
hackdsl: 1
states:
  begin:
    cases:
      always: {go: next}
    go: won if 1d6 > 3 else lost
  next:
    go: won if 1d20 == 20 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  one die: {faces: [20], outcome: won}
