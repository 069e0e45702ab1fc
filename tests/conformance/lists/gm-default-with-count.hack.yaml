# The default is taken first, and the second pick is drawn.
hackdsl: 1
lists:
  cost: {count: 2, default: slow, items: {slow: Slow., loud: {go: lost}, dear: Dear.}}
states:
  begin: {pick: cost, go: won}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/2}}
