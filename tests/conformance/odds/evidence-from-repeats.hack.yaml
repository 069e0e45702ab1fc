# How often a text is said is evidence, in states that never ask.
hackdsl: 1
extends: blind-guess.hack.yaml
vars:
  left: {start: cup, secret: true}
states:
  clue:
    set: {left: left - 1}
    say: Tick.
    go: clue if left > 0 else table
examples:
  odds: {odds: {won: 1}}
