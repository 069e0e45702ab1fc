hackdsl: 1
inputs: {skill: 2}
states:
  begin:
    set: {skill: 3}  # error: bad-target
    go: done
outcomes:
  done: {}
