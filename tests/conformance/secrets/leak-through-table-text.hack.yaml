hackdsl: 1
vars:
  code: {start: 1d6, secret: true}
tables:
  rumour: {rows: {true_one: "It is {code}."}}
states:
  begin:
    say: They say {roll(rumour)}  # error: leaked-secret
    go: done
outcomes:
  done: {}
