hackdsl: 1
extends: gm-state.hack.yaml
states:
  ruling: {default: allow}
examples:
  odds: {odds: {won: 1}}
  the GM may still differ: {moves: [deny], outcome: lost}
