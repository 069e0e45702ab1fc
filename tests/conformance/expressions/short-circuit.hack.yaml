# `and`, `or` and `if` roll only what they need: the one face goes to the last die.
hackdsl: 1
vars:
  both: false and 1d6 > 3
  either: true or 1d6 > 3
  branch: 1d6 if both else 0
  guarded: branch != 0 and 1 / branch > 1
  last: 1d20
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    faces: [17]
    vars:
      both: false
      either: true
      branch: 0
      guarded: false
      last: 17
