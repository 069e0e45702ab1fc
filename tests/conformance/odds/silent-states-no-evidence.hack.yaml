# How many silent states went by is not.
hackdsl: 1
extends: evidence-from-repeats.hack.yaml
states:
  clue: {say: null}
examples:
  odds: {odds: {won: 1/3}}
