hackdsl: 1
functions:
  spend:
    set: {coins: 0}  # error: unknown-word
    value: 1
vars: {coins: 1}
states:
  begin: {go: done}
outcomes:
  done: {}
