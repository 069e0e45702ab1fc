# The player sees the state's roll before choosing: keep 4 to 6, else 1/2.
hackdsl: 1
states:
  offer:
    let: {die: 1d6}
    actions:
      keep: {go: won if die >= 4 else lost}
      reroll: {go: won if 1d6 >= 4 else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  kept: {faces: [4], moves: [keep], outcome: won}
  odds: {odds: {won: 3/4}}
