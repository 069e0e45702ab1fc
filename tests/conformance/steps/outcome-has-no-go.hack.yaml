hackdsl: 1
states:
  begin: {go: done}
outcomes:
  done:
    go: begin  # error: unknown-word
