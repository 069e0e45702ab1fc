hackdsl: 1
inputs: {skill: 1}
vars: {skill: 2}  # error: duplicate-name
states:
  begin: {go: done}
outcomes:
  done: {}
