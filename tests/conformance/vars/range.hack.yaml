# The value is held within its range, at each change.
hackdsl: 1
inputs: {segments: 4}
vars:
  clock: {start: 0, range: 0..segments}
states:
  turn:
    actions:
      tick: {set: {clock: clock + 3}}
      ease: {set: {clock: clock - 1}}
      stop: {go: done}
outcomes:
  done: {}
examples:
  top: {moves: [tick, tick, ease], vars: {clock: 3}}
  bottom: {moves: [ease, tick], vars: {clock: 3}}
