hackdsl: 1
inputs:
  skill: {range: 0..5}  # error: missing-word
states:
  begin: {go: done}
outcomes:
  done: {}
