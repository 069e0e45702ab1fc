hackdsl: 1
functions:
  twice: {args: [n], value: n * 2}
vars:
  a: twice(1, 2)  # error: wrong-args
  b: twice  # error: wrong-args
  c: clamp(1, 2)  # error: wrong-args
states:
  begin: {go: done}
outcomes:
  done: {}
