hackdsl: 1
vars:
  a: 1 < 2 < 3  # error: syntax
  b: (1 + 2  # error: syntax
  c: 1 +  # error: syntax
  e: 1 if true  # error: syntax
  f: a = 1  # error: syntax
states:
  begin: {go: done}
outcomes:
  done: {}
