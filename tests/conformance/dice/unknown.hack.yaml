hackdsl: 1
dice:
  spark: [blank, hit]
vars:
  a: 1d[spork]  # error: unknown-name
  b: (1d[spark]).hot  # error: unknown-name
states:
  begin: {go: done}
outcomes:
  done: {}
