# A walk with no upper wall has no end of states. It comes back with (1/3) / (2/3).
hackdsl: 1
vars: {height: 1}
states:
  walk:
    set:
      height: height + (1 if 1d3 > 1 else -1)
    go: won if height == 0 else walk
outcomes:
  won: {win: true}
  lost: {}
examples:
  straight down:
    faces: [1]
    outcome: won
    # inexact: 1/2
