# A seat's legal moves may not depend on what it cannot see.
hackdsl: 1
vars:
  code: {start: 1d4, secret: true}
states:
  dial:
    actions:
      open:
        when: code == 1  # error: leaked-secret
      guess:
        args:
          number: 1..code  # error: leaked-secret
    go: done
outcomes:
  done: {}
