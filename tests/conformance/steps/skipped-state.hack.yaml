# A skipped state asks nothing, and still follows its `go`.
hackdsl: 1
inputs: {guarded: false}
vars: {met: 0}
states:
  gate:
    when: guarded
    set: {met: 1}
    actions:
      flee: {go: lost}
    go: won
outcomes:
  won: {win: true}
  lost: {}
examples:
  skipped: {outcome: won, vars: {met: 0}}
  entered: {set: {guarded: true}, moves: [flee], outcome: lost, vars: {met: 1}}
