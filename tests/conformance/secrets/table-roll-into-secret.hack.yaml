# A table's dice are hidden too, when its row goes into a secret.
hackdsl: 1
tables:
  password: {roll: 1d9999, rows: {1-5000: swordfish, 5001+: marlin}}
vars:
  word: {start: roll(password), secret: true}
states:
  wait: {actions: {leave: {go: done}}}
outcomes:
  done: {}
examples:
  hidden:
    faces: [4321]
    vars: {word: swordfish}
    # player never sees: 4321
    # player never sees: swordfish
