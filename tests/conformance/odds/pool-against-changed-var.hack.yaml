# The same test reads a var before and after it changes: one 3 or 4, and no 4.
hackdsl: 1
vars: {mark: 3, first: 0}
states:
  begin:
    let: {pool: 2d4}
    set:
      first: count(pool >= mark)
      mark: 4
    go: won if first == 1 and count(pool >= mark) == 0 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/4}}
