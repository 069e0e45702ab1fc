hackdsl: 1
vars:
  twice: luck * 2  # error: unknown-name
  luck: 3
states:
  begin: {go: done}
outcomes:
  done: {}
