# Files merge first, and scenes apply after that.
hackdsl: 1
extends: scenes.hack.yaml
inputs: {target: 2}
scenes:
  easy: {inputs: {target: 1}}
examples:
  the default takes the change: {odds: {won: 5/6}}
  a scene overrules it: {scene: hard, odds: {won: 1/6}}
  a new scene: {scene: easy, odds: {won: 1}}
