# An arg keeps the value that it was given, though the var then changes.
hackdsl: 1
steps:
  swap: {args: [old], set: {a: b, b: old}}
vars: {a: 1, b: 2}
states:
  begin: {do: swap(a), go: won if a == 2 and b == 1 else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  swapped: {outcome: won, odds: {won: 1}}
