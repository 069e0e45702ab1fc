hackdsl: 1
states:
  begin:
    goto: done  # error: unknown-word
    go: done
outcomes:
  done: {}
