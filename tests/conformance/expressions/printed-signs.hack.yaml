# Signs as books print them.
hackdsl: 1
vars:
  sums: 7 × 4 ÷ 2 − 1
  tests: count([1 ≤ 1, 1 ≥ 2, 1 ≠ 2])
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      sums: 13
      tests: 2
