# The GM's move is public, and which one is legal depends on the cup.
hackdsl: 1
extends: blind-guess.hack.yaml
states:
  clue:
    seat: gm
    actions:
      nod: {when: cup == 1}
      shrug: {when: cup != 1}
examples:
  odds: {odds: {won: 2/3}}
