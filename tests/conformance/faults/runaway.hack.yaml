# States may not go on for too long without asking anyone.
hackdsl: 1
vars: {turns: 0}
states:
  spin:  # error: limit
    set: {turns: turns + 1}
    go: spin if turns < 200000 else done
outcomes:
  done: {}
