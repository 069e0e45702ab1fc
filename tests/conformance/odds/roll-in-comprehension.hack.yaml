# Each pass of a comprehension rolls its own dice.
hackdsl: 1
states:
  begin: {go: won if all(1d(n) == 1 for n in 2..4) else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  scripted: {faces: [1, 1, 4], outcome: lost}
  odds: {odds: {won: 1/24}}
