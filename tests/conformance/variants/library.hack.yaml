# A file with no states is a library.
hackdsl: 1
dice: {coin: [0, 1]}
functions: {heads: "3d[coin]"}
scenes:
  toss:
    states:
      begin: {go: won if heads == 3 else lost}
    outcomes: {won: {win: true}, lost: {}}
examples:
  odds: {odds: {won: 1/8}}
