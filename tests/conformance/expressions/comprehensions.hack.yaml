hackdsl: 1
vars:
  xs: 1..4
  doubled: "[x * 2 for x in xs if x > 2]"
  squares: sum(x * x for x in xs)
  pairs: sum(count(y > x for y in xs) for x in xs)
  nothing: sum(x for x in xs if x > 9)
  best: max(-x for x in xs)
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      doubled: [6, 8]
      squares: 30
      pairs: 6
      nothing: 0
      best: -1
