states:  # error: missing-word
  begin: {go: done}
outcomes:
  done: {}
