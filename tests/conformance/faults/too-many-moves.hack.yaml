hackdsl: 1
states:
  pad:
    actions:
      dial: {args: {n: 1..10001}, go: done}  # error: limit
outcomes:
  done: {}
