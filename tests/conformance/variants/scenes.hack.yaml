# The first scene is the default. `like` starts from another scene.
hackdsl: 1
inputs: {target: 4}
states:
  test: {go: won if 1d6 >= target else lost}
  warm_up: {go: won if 1d2 == 1 else test}
outcomes:
  won: {win: true}
  lost: {}
scenes:
  plain: {}
  hard: {inputs: {target: 6}}
  hard but ready: {like: hard, start: warm_up}
examples:
  default: {odds: {won: 1/2}}
  hard: {scene: hard, odds: {won: 1/6}}
  like: {scene: hard but ready, odds: {won: 7/12}}
