# Dice that flow into a secret are hidden. The GM sees everything, and others no state's name.
hackdsl: 1
vars:
  code: {start: 1d9999, secret: true}
states:
  antechamber:
    actions:
      guess:
        args: {number: 1..3}
        cases:
          nearly: {when: number < code, say: No.}
      leave: {go: done}
outcomes:
  done: {}
examples:
  one code:
    faces: [4321]
    moves: [guess 1]
    # gm sees: 4321
    # player sees: guess
    # player never sees: 4321
    # player never sees: antechamber
    # player never sees: nearly
  another:
    faces: [8765]
    moves: [guess 1]
    # player cannot tell from: one code
