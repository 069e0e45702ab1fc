# An action that reaches no `go` asks again, whatever an earlier move reached.
hackdsl: 1
steps:
  gamble:
    cases:
      lucky: {when: 1d2 == 1, go: table}
vars: {entries: 0}
states:
  table:
    set: {entries: entries + 1}
    actions:
      play: {do: gamble}
      leave: {go: done}
outcomes:
  done: {}
examples:
  once: {faces: [1, 2, 2], moves: [play, play, play], vars: {entries: 2}}
