# Odds are exact, rounded or bounds. Unscripted dice may show anything.
hackdsl: 1
title: A third
about: One roll.
credit: Folklore.
states:
  begin:
    say: You roll.
    go: won if 1d6 > 4 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  exact: {odds: {won: 1/3, win: 2/6}}
  rounded: {odds: {won: 33.3%, lost: 67%}}
  bounds: {odds: {win: 30%..35%}}
  any die: {says: You roll.}
