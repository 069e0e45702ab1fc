# The clue is cup + 1d2. Each of its 4 values points to a cup, with 1/6 each.
hackdsl: 1
extends: blind-guess.hack.yaml
vars:
  blur: {start: 1d2, secret: true}
states:
  clue:
    say: The meter reads {reveal(cup + blur)}.
examples:
  odds: {odds: {won: 2/3}}
