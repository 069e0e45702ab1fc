# The Chevalier de Méré's bets: a 6 in 4 rolls, and a double 6 in 24.
hackdsl: 1
outcomes:
  won: {win: true}
  lost: {}
scenes:
  single:
    states:
      bet: {go: won if any(4d6 == 6) else lost}
  double:
    vars: {rolls: 0}
    states:
      bet: {set: {rolls: rolls + 1}, go: won if 2d6 == 12 else lost if rolls == 24 else bet}
examples:
  single: {odds: {won: 671/1296}}
  double: {scene: double, odds: {won: 49.14%}}
