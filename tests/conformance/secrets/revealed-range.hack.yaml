# A clock's size stays in view, so it cannot read a secret.
hackdsl: 1
vars:
  size: {start: 1d4, secret: true}
  clock: {start: 0, range: 0..reveal(size)}  # error: leaked-secret
states:
  ask:
    actions:
      guess: {args: {n: 1..4}, go: won if n == size else lost}
outcomes:
  won: {win: true}
  lost: {}
