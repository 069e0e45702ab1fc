# A fault in play points to the rule that broke.
hackdsl: 1
vars: {share: 0}
states:
  begin:
    set:
      share: 12 / (1d6 - 1)  # error: division-by-zero
    go: done
outcomes:
  done: {}
examples:
  a one: {faces: [1], outcome: done}
