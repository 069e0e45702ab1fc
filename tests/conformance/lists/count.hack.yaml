# `count` is an expression, and the items are different ones.
hackdsl: 1
inputs: {picks: 2}
lists:
  edge:
    chooser: player
    count: picks
    items:
      small: {set: {bonus: bonus + 1}}
      fair: {set: {bonus: bonus + 2}}
      big: {set: {bonus: bonus + 4}, help: The best one.}
vars: {bonus: 0}
states:
  begin: {pick: edge, go: won if 1d10 <= bonus else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  two: {moves: [big, small], vars: {bonus: 5}}
  the same twice: {moves: [big, big], refused: true}
  odds: {odds: {won: 6/10}}
  no picks: {set: {picks: 0}, outcome: lost}
