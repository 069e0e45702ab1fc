# A pool kept in a var is read two ways, in two states: two 6s, or two 5s, in 36.
hackdsl: 1
vars: {pool: 2d6}
states:
  one: {go: two if min(pool) == max(pool) else lost}
  two: {go: won if pool >= 10 else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/18}}
