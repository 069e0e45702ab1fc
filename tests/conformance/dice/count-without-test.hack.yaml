# `!>=7` says which faces explode, so nothing is left to count by.
hackdsl: 1
vars:
  hits: count(10d10!>=7)  # error: no-test
states:
  begin: {go: done}
outcomes:
  done: {}
