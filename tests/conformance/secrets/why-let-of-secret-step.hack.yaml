# A named step's `let` is none or not as a secret says, and no rule shows it.
hackdsl: 1
steps:
  ambush: {when: watched == 1, let: {penalty: 2}}
vars:
  watched: {start: 1d2, secret: true}
  heat: {start: 0, secret: true}
states:
  hall:
    do: ambush
    actions:
      sneak:
        let:
          cost: 1 + (0 if penalty == none else penalty)
        set: {heat: heat + cost}
      leave: {go: done}
outcomes:
  done: {}
examples:
  seen: {faces: [1], moves: [sneak]}
  unseen:
    faces: [2]
    moves: [sneak]
    # player cannot tell from: seen
