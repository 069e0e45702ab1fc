hackdsl: 1
vars:
  tries: 1
  tries: 2  # error: duplicate-key
states:
  begin: {go: done}
outcomes:
  done: {}
