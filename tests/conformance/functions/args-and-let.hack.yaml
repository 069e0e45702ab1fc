# A function sees its args, the inputs and the vars.
hackdsl: 1
inputs: {hours: 7}
functions:
  half: hours / 2
  score:
    args: [a, b]
    let:
      gap: a - b
      twice: gap * 2
    value: twice + base
vars:
  base: 100
  called: half()
  bare: half
  full: score(5, 1)
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      called: 7/2
      bare: 7/2
      full: 108
