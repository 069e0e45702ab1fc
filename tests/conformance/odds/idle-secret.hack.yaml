# A secret that does not affect play leaves opposed seats an exact figure.
hackdsl: 1
seats: [ada, bo]
vars:
  motive: {start: 1d6, secret: [bo]}
states:
  turn:
    seat: bo
    actions:
      hard: {go: won if 1d6 == 6 else lost}
      easy: {go: won if 1d6 > 1 else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/6}}
