# A pool is an unordered list of faces, and its sum wherever a number is wanted.
hackdsl: 1
vars:
  pool: 4d10
  net: count(pool >= 7) - count(pool == 1)
  best: max(pool)
  total: pool + 1
  over: pool > 19
  ordered: sort(pool)
  size: len(pool)
  has: 3 in pool
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    faces: [9, 1, 7, 3]
    vars:
      net: 1
      best: 9
      total: 21
      over: true
      ordered: [1, 3, 7, 9]
      size: 4
      has: true
