hackdsl: 1
seats: [ada, bo]
vars:
  depth: {each: seat, start: 1d6}
  gap: 0
states:
  begin:
    set:
      depth[bo]: depth[bo] + 10
      gap: depth[bo] - depth[ada]
    go: done
outcomes:
  done: {}
examples:
  each rolls its own: {faces: [2, 5], vars: {gap: 13}}
