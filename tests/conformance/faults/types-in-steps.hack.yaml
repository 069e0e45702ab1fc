hackdsl: 1
vars: {tries: 2}
states:
  begin:
    when: tries  # error: wrong-type
    seat: tries  # error: wrong-type
    actions:
      stop: {go: tries}  # error: wrong-type
    go: done
outcomes:
  done: {}
