# The player remembers what was said, long after.
hackdsl: 1
extends: blind-guess.hack.yaml
states:
  clue:
    say: It is under {reveal(cup)}.
    go: corridor
  corridor:
    actions: {walk: {go: table}}
examples:
  odds: {odds: {won: 1}}
