# Bounds that are only in a `range` still count.
hackdsl: 1
vars:
  cap: 1d4
  level: {start: 0, range: 0..cap}
states:
  climb: {set: {level: 9}, go: won if level >= 3 else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/2}}
