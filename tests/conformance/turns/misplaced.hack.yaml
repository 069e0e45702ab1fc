# `while` and `then` need a choice that is made in turn.
hackdsl: 1
seats: [ada, bo]
states:
  automatic:
    while: true  # error: bad-value
    go: sealed
  sealed:
    for: me in seats
    seat: me
    together: true
    actions:
      wait: {go: done}
    then: Time passes.  # error: bad-value
outcomes:
  done: {}
