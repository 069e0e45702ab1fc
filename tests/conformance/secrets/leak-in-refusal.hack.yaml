# A refusal makes a move illegal, so it may not depend on a secret either.
hackdsl: 1
vars:
  code: {start: 1d4, secret: true}
states:
  dial:
    actions:
      open:
        when: true
        cases:
          locked: {when: code == 1, refuse: It is locked.}  # error: leaked-secret
      leave: {}
    go: done
outcomes:
  done: {}
