# The GM's own moves and text may depend on a secret.
hackdsl: 1
vars:
  code: {start: 1d9999, secret: true}
states:
  screen:
    seat: gm
    to: gm
    say: The code is {code}.
    actions:
      high: {when: code > 5000}
      low: {when: code <= 5000}
    go: done
outcomes:
  done: {}
examples:
  low:
    faces: [4321]
    says: The code is 4321.
    # legal moves: low
    # player never sees: 4321
    # player never sees: low
