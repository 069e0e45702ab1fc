# A var matters if it reaches a rule by way of other vars.
hackdsl: 1
vars: {a: 1d4, b: 0, c: 0}
states:
  one: {set: {b: a}, go: two}
  two: {set: {c: b, a: 0}, go: three}
  three: {go: won if c == 4 else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/4}}
