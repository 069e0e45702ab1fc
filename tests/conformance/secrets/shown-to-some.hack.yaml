hackdsl: 1
seats: [ada, bo]
vars:
  code: {start: 1d9999, secret: [ada]}
states:
  wait: {actions: {leave: {go: done}}}
outcomes:
  done: {}
examples:
  code:
    faces: [4321]
    vars: {code: 4321}
    # ada sees: 4321
    # bo never sees: 4321
    # onlooker never sees: 4321
