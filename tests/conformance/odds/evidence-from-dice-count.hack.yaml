# Dice whose number is secret are hidden, so they tell nothing.
hackdsl: 1
extends: blind-guess.hack.yaml
states:
  clue:
    let: {noise: (cup)d6}
examples:
  odds: {odds: {won: 1/3}}
