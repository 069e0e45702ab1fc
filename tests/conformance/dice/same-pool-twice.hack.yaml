# Reading a pool twice reads the same dice: a 6 and a 1 on 2d6 is 2 in 36.
hackdsl: 1
states:
  begin:
    let: {pool: 2d6}
    go: won if max(pool) == 6 and count(pool == 1) == 1 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/18}}
