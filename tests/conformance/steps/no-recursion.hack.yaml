hackdsl: 1
steps:
  again: {do: again}  # error: recursion
states:
  begin: {do: again, go: done}
outcomes:
  done: {}
