# A clock's size is shown with it.
hackdsl: 1
vars:
  size: {start: 1d6, secret: true}
  clock: {start: 9, range: 0..size}  # error: leaked-secret
states:
  begin: {go: done}
outcomes:
  done: {}
