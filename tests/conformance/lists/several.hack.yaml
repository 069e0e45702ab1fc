# A step may pick from several lists, and its `let` outlasts the questions.
hackdsl: 1
seats: [ada, bo]
lists:
  boon: {chooser: ada, items: {small: {set: {bonus: 1}}, big: {set: {bonus: 3}}}}
  bane: {chooser: bo, items: {mild: {set: {bonus: bonus - 1}}, harsh: {set: {bonus: bonus - 2}}}}
vars: {bonus: 0}
states:
  begin:
    let: {die: 1d6}
    pick: [boon, bane]
    go: won if die + bonus >= 6 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  in turn: {faces: [4], moves: [big, mild], outcome: won}
  each picks for itself: {odds: {won: 1/3}}
