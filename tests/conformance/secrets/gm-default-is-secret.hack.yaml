# With nobody as GM the move "name CODE" is shown to all, with no `reveal`.
hackdsl: 1
vars:
  code: {start: 1d9, secret: true}
states:
  begin:
    seat: gm
    actions:
      name: {args: {n: {range: 1..9, default: code}}, go: done}  # error: leaked-secret
outcomes:
  done: {}
