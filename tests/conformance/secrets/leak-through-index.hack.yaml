hackdsl: 1
seats: [ada, bo]
vars:
  mole: {start: "one_of([ada, bo])", secret: true}
  pay: {each: seat, start: 0}
states:
  begin:
    set:
      pay[mole]: 1  # error: leaked-secret
    go: done
outcomes:
  done: {}
