hackdsl: 1
tables:
  prize: {gives: number, rows: {1-3: 10}}
vars:
  level: 1
  it: prize(level)  # error: failed-lookup
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  too high: {set: {level: 4}, outcome: done}
