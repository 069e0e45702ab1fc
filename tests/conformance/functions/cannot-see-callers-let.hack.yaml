hackdsl: 1
functions:
  more: total + 1  # error: unknown-name
states:
  begin:
    let: {total: 1}
    say: Now {more}.
    go: done
outcomes:
  done: {}
