hackdsl: 1
tables:
  target: {gives: number, rows: {cheap: 6, plain: 9}}
vars:
  goal: target(chaep)  # error: unknown-name
states:
  begin: {go: done}
outcomes:
  done: {}
