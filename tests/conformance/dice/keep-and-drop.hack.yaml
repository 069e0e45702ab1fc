hackdsl: 1
vars:
  best: 4d6kh3
  worst: 2d6kl
  no_best: 3d6dh
  no_worst: 3d6dl2
  computed: 3d6kh(worst)
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    faces: [3, 1, 5, 4, 6, 2, 1, 6, 2, 1, 6, 2, 4, 1, 5]
    vars:
      best: 12
      worst: 2
      no_best: 3
      no_worst: 6
      computed: 9
