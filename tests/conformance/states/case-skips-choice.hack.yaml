hackdsl: 1
states:
  door:
    cases:
      trap: {when: 1d6 == 1, go: lost}
    actions:
      open: {}
      flee: {go: lost}
    go: won
outcomes:
  won: {win: true}
  lost: {}
examples:
  trapped: {faces: [1], outcome: lost}
  the default go: {faces: [2], moves: [open], outcome: won}
  its own go: {faces: [2], moves: [flee], outcome: lost}
