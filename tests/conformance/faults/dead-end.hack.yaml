hackdsl: 1
states:
  begin:  # error: dead-end
    cases:
      lucky: {when: 1d6 == 6, go: done}
outcomes:
  done: {}
examples:
  unlucky: {faces: [1], outcome: done}
