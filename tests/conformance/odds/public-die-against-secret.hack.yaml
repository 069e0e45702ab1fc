# The die is seen, and whether it beat the cup.
# A 1 or 2 splits the cups in two, and a 3 tells nothing: (2/3 + 2/3 + 1/3) / 3.
hackdsl: 1
extends: blind-guess.hack.yaml
states:
  clue:
    cases:
      beaten: {when: 1d3 >= cup, say: It tips.}
examples:
  odds: {odds: {won: 5/9}}
