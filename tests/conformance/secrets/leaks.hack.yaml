# Secrecy follows `let`, functions and lookups into public text and vars.
hackdsl: 1
tables:
  name: {rows: {1: one, 2: two}}
functions:
  double: code * 2
vars:
  code: {start: 1d2, secret: true}
  copy: 0
states:
  by_let:
    let: {near: code + 1}
    say: About {near}.  # error: leaked-secret
    go: by_function
  by_function:
    set: {copy: double}  # error: leaked-secret
    go: by_lookup
  by_lookup:
    say: It is {name(code)}.  # error: leaked-secret
    go: done
outcomes:
  done: {}
