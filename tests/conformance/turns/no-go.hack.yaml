# A turn with no `go` starts again, from the state's step.
hackdsl: 1
vars:
  starts: 0
  ends: 0
states:
  turn:
    set: {starts: starts + 1}
    actions:
      wait: {}
    then: {set: {ends: ends + 1}}
outcomes:
  over: {once: ends == 2}
examples:
  two turns:
    moves: [wait, wait]
    outcome: over
    vars: {starts: 2}
