# Operators, from loosest to tightest.
hackdsl: 1
vars:
  product: 2 + 3 * 4
  brackets: (2 + 3) * 4
  minus: 10 - 3 - 2
  divide: 24 / 4 / 2
  rest: 2 * 7 % 4
  negative: -2 * -3 - -1
  run: sum(1 + 1..2 * 2)
  within: 3 in 1..2 + 1
  logic: true or false and false
  denial: not 1 == 2 and false
  choice: 1 if false else 2 if true or false else 3 + 10
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      product: 14
      brackets: 20
      minus: 5
      divide: 3
      rest: 2
      negative: 7
      run: 9
      within: true
      logic: true
      denial: false
      choice: 2
