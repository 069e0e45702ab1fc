# An action with no `go` asks again without rerunning the state. A `go` reruns it.
hackdsl: 1
vars: {entries: 0, kept: 0}
states:
  room:
    let: {die: 1d6}
    set: {entries: entries + 1}
    actions:
      look: {set: {kept: kept + die}}
      again: {go: room}
      leave: {go: done}
outcomes:
  done: {}
examples:
  stay: {faces: [4], moves: [look, look], vars: {entries: 1, kept: 8}}
  rerun: {faces: [4, 1], moves: [look, again, look], vars: {entries: 2, kept: 5}}
