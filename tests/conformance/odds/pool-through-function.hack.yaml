# A pool passed to a function is still the same dice.
hackdsl: 1
functions:
  spread: {args: [dice], value: max(dice) - min(dice)}
states:
  begin:
    let: {pool: 2d6}
    go: won if spread(pool) == 0 and pool > 6 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/12}}
