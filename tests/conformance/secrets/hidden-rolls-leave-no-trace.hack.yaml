# A hidden roll in one branch only cannot be noticed.
hackdsl: 1
vars:
  trap: {start: 1d2, secret: true}
  harm: {start: 0, secret: true}
states:
  hall:
    actions:
      walk:
        cases:
          sprung: {when: trap == 1, set: {harm: 3d6}}
      leave: {go: done}
outcomes:
  done: {}
examples:
  safe: {faces: [2], moves: [walk], vars: {harm: 0}}
  sprung:
    faces: [1, 2, 3, 4]
    moves: [walk]
    # player cannot tell from: safe
