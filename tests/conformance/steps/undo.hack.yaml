# `undo` takes back a move, which then meets the same dice again.
hackdsl: 1
vars: {total: 0}
states:
  table:
    actions:
      throw: {set: {total: total + 1d6}}
      leave: {go: done}
outcomes:
  done: {}
examples:
  again: {faces: [2, 5], moves: [throw, throw, undo, throw], vars: {total: 7}}
