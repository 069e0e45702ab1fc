# The player names a face after seeing the dice, and needs a pair: 4 in 9.
hackdsl: 1
states:
  call:
    let: {pool: 3d6}
    actions:
      name: {args: {face: 1..6}, go: won if count(pool == face) >= 2 else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 4/9}}
