# Cells are text unless `gives` says otherwise.
hackdsl: 1
tables:
  target: {rows: {cheap: 6}}
vars:
  goal: target(cheap) * 2  # error: wrong-type
states:
  begin: {go: done}
outcomes:
  done: {}
