# Opponents minimise. The first seat's wins count, though it never chooses.
hackdsl: 1
seats: [ada, bo]
states:
  turn:
    seat: bo
    actions:
      easy: {go: won if 1d6 > 1 else lost}
      hard: {go: won if 1d6 == 6 else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/6}}
