# Names are letters, digits and `_`, and do not start with a digit or read as dice.
hackdsl: 1
vars:
  d6: 0  # error: bad-name
  2nd: 0  # error: bad-name
  hit-points: 0  # error: bad-name
states:
  begin:
    actions:
      run away: {go: done}  # error: bad-name
outcomes:
  done: {}
