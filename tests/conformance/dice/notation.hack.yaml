hackdsl: 1
vars:
  three: 3d6
  bare: d6
  capital: 2D6
  zero: 0d6
  sides: 2d(three + 1)
  fudge: 2dF
  percent: d%
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    faces: [1, 2, 3, 4, 5, 6, 7, 7, -1, 0, 100]
    vars:
      three: 6
      bare: 4
      capital: 11
      zero: 0
      sides: 14
      fudge: -1
      percent: 100
