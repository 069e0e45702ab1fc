hackdsl: 1
vars: {loot: 0}
states:
  begin: {go: won}
outcomes:
  won:
    win: true
    let: {found: 1d6}
    set: {loot: found}
    cases:
      rich: {when: loot > 4, say: A fortune.}
  lost: Nothing.
examples:
  rich: {faces: [5], outcome: won, vars: {loot: 5}, says: A fortune.}
