# An arg's default stays in view, so it cannot read a secret.
hackdsl: 1
vars:
  size: {start: 1d4, secret: true}
states:
  ask:
    actions:
      guess: {args: {n: {range: 1..4, default: reveal(size)}}, go: won if n == size else lost}  # error: leaked-secret
outcomes:
  won: {win: true}
  lost: {}
