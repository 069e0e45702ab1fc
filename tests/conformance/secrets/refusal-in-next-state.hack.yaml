# Whether `open` is legal depends on a secret, by way of another state.
hackdsl: 1
vars:
  locked: {start: 1d2, secret: true}
states:
  door:
    actions:
      open: {go: barred if locked == 1 else done}  # error: leaked-secret
      leave: {go: done}
  barred: {refuse: It will not open.}
outcomes:
  done: {}
