hackdsl: 1
vars:
  xs: [1, 5, 7]
  high: count(xs >= 5)
  mirrored: count(5 < xs)
  listed: count(xs in [1, 7, 9])
  some: any(x > 6 for x in xs)
  every: all(xs > 1)
  truths: all([true, 1 < 2])
  any_of_nothing: any(x > 0 for x in xs if x > 9)
  all_of_nothing: all(x < 0 for x in xs if x > 9)
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      high: 2
      mirrored: 1
      listed: 2
      some: true
      every: false
      truths: true
      any_of_nothing: false
      all_of_nothing: true
