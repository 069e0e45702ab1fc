# A die, a function, a state and a value may share a name.
hackdsl: 1
dice:
  key: [7, 8]
functions:
  key: {args: [n], value: n * 2}
vars:
  key: 1
states:
  start_here: {go: key}
  key:
    set:
      key: key(key) + 1d[key]
    go: done
outcomes:
  done: {}
examples:
  all four: {faces: [8], vars: {key: 10}}
