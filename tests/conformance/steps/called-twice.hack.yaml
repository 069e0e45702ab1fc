# Each run of a named step rolls afresh, and the caller sees the last one's `let`.
hackdsl: 1
steps:
  throw: {let: {die: 1d6}, set: {total: total + die}}
vars: {total: 0}
states:
  begin:
    do: [throw, throw]
    go: won if total == 3 and die == 2 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  scripted: {faces: [1, 2], outcome: won}
  odds: {odds: {won: 1/36}}
