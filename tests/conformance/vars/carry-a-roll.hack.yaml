# A pool that is carried into a number is its sum.
hackdsl: 1
inputs: {alarm: 0}
vars:
  noise: {start: 2d6, carry: alarm}
  heard: alarm
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  first: {faces: [3, 4], vars: {noise: 7}}
  second: {after: first, vars: {heard: 7}}
