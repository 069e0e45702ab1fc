hackdsl: 1
seats: [ada, bo]
vars:
  hers: {start: 1d6, secret: [ada]}
  his: {start: 0, secret: [bo]}
states:
  begin:
    set: {his: hers}  # error: leaked-secret
    go: tell
  tell:
    to: bo
    say: She has {hers}.  # error: leaked-secret
    go: done
outcomes:
  done: {}
