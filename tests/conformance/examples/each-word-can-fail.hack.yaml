# A wrong expectation is an error on its own line.
hackdsl: 1
vars: {die: 1d6}
states:
  turn:
    say: You rolled {die}.
    actions:
      stop: {go: won if die > 4 else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  outcome: {faces: [1], moves: [stop], outcome: won}  # error: example-failed
  unfinished: {faces: [6], outcome: won}  # error: example-failed
  vars: {faces: [1], vars: {die: 2}}  # error: example-failed
  says: {faces: [1], says: You rolled 2}  # error: example-failed
  refused: {moves: [stop], refused: true}  # error: example-failed
  illegal: {moves: [dance]}  # error: example-failed
  down to luck: {moves: [stop], outcome: lost}  # error: example-failed
  spare face: {faces: [1, 2], vars: {die: 1}}  # error: example-failed
  no such face: {faces: [7], vars: {die: 1}}  # error: bad-face
  exact: {odds: {won: 1/2}}  # error: example-failed
  rounded: {odds: {won: 33.4%}}  # error: example-failed
  bounds: {odds: {win: 34%..70%}}  # error: example-failed
