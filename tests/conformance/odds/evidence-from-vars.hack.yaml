# A public var that no rule reads still tells the player something.
hackdsl: 1
extends: blind-guess.hack.yaml
vars: {lamp: false}
states:
  clue:
    cases:
      lit: {when: cup == 1, set: {lamp: true}}
examples:
  odds: {odds: {won: 2/3}}
