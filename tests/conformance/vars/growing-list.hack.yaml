hackdsl: 1
vars:
  seen: []
states:
  look:
    set:
      seen: seen + [1d3]
    go: look if len(seen) < 2 else won if seen[0] < seen[1] else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  order is kept: {faces: [3, 1], vars: {seen: [3, 1]}}
  odds: {odds: {won: 1/3}}
