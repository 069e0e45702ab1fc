# A list sees the `let` names of the step that picks from it.
hackdsl: 1
lists:
  spoils:
    chooser: player
    count: picks
    items:
      gem: {set: {loot: loot + 2 * picks}}
      coin: {set: {loot: loot + 1}}
vars: {loot: 0}
states:
  begin:
    let: {picks: 1d2}
    pick: spoils
    go: won if 1d6 <= loot else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  two: {faces: [2], moves: [coin, gem], vars: {loot: 5}}
  odds: {odds: {won: 7/12}}
