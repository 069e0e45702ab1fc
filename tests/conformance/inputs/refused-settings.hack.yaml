# Before the first move, `refuse` refuses the settings.
hackdsl: 1
inputs: {low: 1, high: 2}
states:
  begin:
    cases:
      crossed: {when: low > high, refuse: Low is above high.}
    go: done
outcomes:
  done: {}
examples:
  fine: {outcome: done}
  crossed: {set: {low: 3}, refused: above high}
