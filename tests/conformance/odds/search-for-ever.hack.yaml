# Searching costs nothing and finds the secret sooner or later.
hackdsl: 1
extends: blind-guess.hack.yaml
states:
  table:
    actions:
      listen:
        cases:
          heard: {when: 1d6 == 6, say: "It is under {reveal(cup)}."}
examples:
  odds: {odds: {won: 1}}
