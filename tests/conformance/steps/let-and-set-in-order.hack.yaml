hackdsl: 1
vars: {a: 1, b: 2}
states:
  begin:
    let: {x: a + b, y: x * 2}
    set: {a: b + y, b: a + x}
    go: done
outcomes:
  done: {}
examples:
  order: {vars: {a: 8, b: 11}}
