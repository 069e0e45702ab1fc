hackdsl: 1
tables:
  job:
    gives: {pool: number, loud: truth, keys: list}
    rows:
      scan: {pool: 1 + 1, loud: false, keys: [1, 2], label: A scan}
      raid: {pool: 5, loud: true, keys: [3], label: A raid}
vars:
  pool: job(scan).pool
  loud: job(raid).loud
  keys: job(scan).keys
  label: job(raid).label
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      pool: 2
      loud: true
      keys: [1, 2]
      label: A raid
