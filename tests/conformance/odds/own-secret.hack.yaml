# A seat uses a secret that it may see.
hackdsl: 1
extends: blind-guess.hack.yaml
vars:
  cup: {secret: [player]}
examples:
  odds: {odds: {won: 1}}
