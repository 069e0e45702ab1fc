hackdsl: 1
vars:
  code: {start: 1d6, secret: true}
steps:
  shout:
    args: [value]
    say: It is {value}.  # error: leaked-secret
states:
  begin: {do: shout(code), go: done}
outcomes:
  done: {}
