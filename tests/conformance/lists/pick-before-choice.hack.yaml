# A state's pick comes before its actions, and is not asked again.
hackdsl: 1
lists:
  kit: {chooser: player, items: {rope: {set: {bonus: 1}}, drill: {set: {bonus: 2}}}}
vars: {bonus: 0}
states:
  door:
    pick: kit
    actions:
      wait: {}
      try: {go: won if 1d4 <= bonus else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  in order: {faces: [2], moves: [drill, wait, try], outcome: won}
  odds: {odds: {won: 1/2}}
