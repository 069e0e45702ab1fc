hackdsl: 1
lists:
  cost:
    default: solw  # error: unknown-name
    items: {slow: It takes all night.}
states:
  begin:
    pick: [cost, cots]  # error: unknown-name
    go: done
outcomes:
  done: {}
