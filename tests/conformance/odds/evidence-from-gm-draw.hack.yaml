# A GM who may nod only for cup 1 does so half the time: 1/6 + 1/3.
hackdsl: 1
extends: evidence-from-gm-move.hack.yaml
states:
  clue: {actions: {shrug: {when: true}}}
examples:
  odds: {odds: {won: 1/2}}
