# Numbers are exact.
hackdsl: 1
vars:
  half: 7/2
  thirds: 1/3 + 1/3 + 1/3
  tenths: 0.1 + 0.2 == 0.3
  back: 1 / 49 * 49
  huge: 10000000000000000001 - 10000000000000000000
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      half: 3.5
      thirds: 1
      tenths: true
      back: 1
      huge: 1
