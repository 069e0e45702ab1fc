hackdsl: 1
functions:
  down:
    args: [n]
    value: 0 if n == 0 else down(n - 1)  # error: recursion
vars: {x: down(3)}
states:
  begin: {go: done}
outcomes:
  done: {}
