# An action is on offer only while its `when` holds.
hackdsl: 1
vars: {has_key: false}
states:
  door:
    actions:
      take-key: {when: not has_key, set: {has_key: true}, help: It is under the mat.}
      open: {when: has_key, go: done}
      wait: {}
outcomes:
  done: {}
examples:
  too soon: {moves: [open], refused: true}
  with the key:
    moves: [take-key]
    # legal moves: open, wait
