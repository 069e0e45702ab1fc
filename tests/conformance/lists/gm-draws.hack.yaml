# With no `default`, the GM's pick counts as an even draw among the items on offer.
hackdsl: 1
inputs: {cruel: false}
lists:
  fate:
    items:
      mercy: {go: won}
      doom: {go: lost}
      ruin: {when: cruel, go: lost}
states:
  begin: {pick: fate, go: lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  two: {odds: {won: 1/2}}
  three: {set: {cruel: true}, odds: {won: 1/3}}
  not on offer: {moves: [ruin], refused: true}
