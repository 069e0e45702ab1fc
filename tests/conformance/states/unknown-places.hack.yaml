hackdsl: 1
start: begni  # error: unknown-name
states:
  begin:
    seat: theif  # error: unknown-name
    actions:
      leave: {go: dnoe}  # error: unknown-name
outcomes:
  done: {}
