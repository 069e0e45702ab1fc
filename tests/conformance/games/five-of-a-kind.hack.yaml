# Five alike in three rolls, keeping the commonest face: 347,897 in 7,558,272.
hackdsl: 1
vars: {kept: 0, rolls: 0}
functions:
  commonest:
    let:
      pool: (5 - kept)d6
    value: max(count(pool == n) + (kept if n == 1 else 0) for n in 1..6)
states:
  throw:
    set: {kept: commonest, rolls: rolls + 1}
    go: won if kept == 5 else lost if rolls == 3 else throw
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 347897/7558272}}
