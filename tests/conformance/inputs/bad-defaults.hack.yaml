hackdsl: 1
inputs:
  skill: {range: 0..5, default: 6}  # error: bad-default
  make: {options: [cheap, fine], default: gold}  # error: bad-default
states:
  begin: {go: done}
outcomes:
  done: {}
