# The test on a pool is not known when it rolls: the best of 2d2 reaches 1d2 with 7/8.
hackdsl: 1
states:
  begin:
    let: {pool: 2d2, mark: 1d2}
    go: won if count(pool >= mark) > 0 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 7/8}}
