hackdsl: 1
title: A long race
about: The warden has no choices, so the game has one player and `root` squared states.
seats: [runner]

inputs:
  root: {default: 317, range: 1..1000}

vars: {depth: 0, trace: 0}

states:
  turn:
    actions:
      probe:
        set: {depth: depth + 1d3 - 1}
      rush:
        set: {depth: depth + (4 if 1d4 == 4 else 0)}
    go: warden
  warden:
    set: {trace: trace + 1d3 - 1}
    go: breached if depth >= root else sealed if trace >= root else turn

outcomes:
  breached: {win: true}
  sealed: {}
