# A var with `each: seat` serves as a list in the library's calls.
hackdsl: 1
seats: [ada, bo]
vars:
  depth: {each: seat, start: 1d6}
  total: sum(depth)
  deepest: max(depth)
  deep: count(depth > 2)
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    faces: [2, 5]
    vars:
      total: 7
      deepest: 5
      deep: 1
