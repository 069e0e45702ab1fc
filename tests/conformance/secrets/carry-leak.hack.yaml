hackdsl: 1
vars:
  code: {start: 1d6, secret: true, carry: known}  # error: leaked-secret
  known: 0
states:
  begin: {go: done}
outcomes:
  done: {}
