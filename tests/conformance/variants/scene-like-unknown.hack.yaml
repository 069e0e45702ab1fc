hackdsl: 1
states:
  begin: {go: done}
outcomes:
  done: {}
scenes:
  one: {}
  two: {like: oen}  # error: unknown-name
