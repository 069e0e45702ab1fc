hackdsl: 1
vars:
  once: 1d6ro<3
  stands: 1d6ro<3
  until: 1d6rr<3
  raised: 2d6min2
  lowered: 2d6max5
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    faces: [2, 1, 3, 2, 1, 5, 1, 5, 6, 1]
    vars:
      once: 1
      stands: 3
      until: 5
      raised: 7
      lowered: 6
