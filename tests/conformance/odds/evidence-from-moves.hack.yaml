# Two states differ to the player only if their legal moves do.
hackdsl: 1
extends: blind-guess.hack.yaml
states:
  clue: {go: side_table if cup == 1 else table}
  side_table:
    actions:
      grab: {go: won}
examples:
  odds: {odds: {won: 2/3}}
