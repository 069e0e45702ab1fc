# Some words belong to the whole file.
hackdsl: 1
states:
  begin: {go: done}
outcomes:
  done: {}
scenes:
  one:
    credit: Me  # error: unknown-word
