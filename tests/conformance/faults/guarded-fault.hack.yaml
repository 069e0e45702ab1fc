# A fault that cannot happen is none.
hackdsl: 1
inputs: {shares: 0}
states:
  begin:
    cases:
      nobody: {when: shares == 0, go: lost}
    go: won if 12 / shares > 1d6 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  none: {outcome: lost, odds: {lost: 1}}
  three: {set: {shares: 3}, odds: {won: 1/2}}
