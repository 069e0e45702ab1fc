hackdsl: 1
vars:
  nothing: none
  maybe: 3 if 1d2 == 1 else none
  empty: nothing == none
  filled: maybe != none
  zero: 0 == none
  used: 0 if maybe == none else maybe + 1
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    faces: [1]
    vars:
      empty: true
      filled: true
      zero: false
      used: 4
