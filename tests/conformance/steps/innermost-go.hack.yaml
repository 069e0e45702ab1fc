# The innermost `go` wins.
hackdsl: 1
inputs: {depth: 0}
states:
  begin:
    cases:
      outer:
        when: depth > 0
        cases:
          inner: {when: depth > 1, go: two}
        go: one
    go: zero
outcomes: {zero: {}, one: {}, two: {}}
examples:
  zero: {outcome: zero}
  one: {set: {depth: 1}, outcome: one}
  two: {set: {depth: 2}, outcome: two}
