hackdsl: 1
vars:
  code: {start: 1d2, secret: true}
  odd: 1 if code == 1 else 0  # error: leaked-secret
states:
  begin: {go: done}
outcomes:
  done: {}
