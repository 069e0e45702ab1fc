# Commas break `{...}`, so expressions go in block style.
hackdsl: 1
vars: {best: max(1, 2)}  # error: needs-quotes
states:
  begin: {go: done}
outcomes:
  done: {}
