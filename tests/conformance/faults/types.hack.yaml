# All of a file's errors come in one run.
hackdsl: 1
vars:
  xs: [1, 2]
  flag: true
  a: 1 + flag  # error: wrong-type
  b: not 3  # error: wrong-type
  c: 1 if 2 else 3  # error: wrong-type
  e: 1 if flag else "one"  # error: wrong-type
  f: flag == 1  # error: wrong-type
  g: xs * 2  # error: wrong-type
  h: flag[0]  # error: wrong-type
  i: 1 in 2  # error: wrong-type
  j: (2d6)[0]  # error: wrong-type
  k: floor("one")  # error: wrong-type
  l: [1, true]  # error: wrong-type
states:
  begin: {go: done}
outcomes:
  done: {}
