# `start` names the first state.
hackdsl: 1
start: second
states:
  first: {go: lost}
  second: {go: won if 1d2 == 1 else first}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/2}}
