# A roll of no dice is not shown.
hackdsl: 1
vars: {total: 0d6}
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  nothing:
    vars: {total: 0}
    # player never sees: roll
