# Different words in `say` that print the same are no evidence.
hackdsl: 1
extends: blind-guess.hack.yaml
states:
  clue:
    cases:
      first: {when: cup == 1, say: "Try {1 + 1}."}
      other: Try 2.
examples:
  odds: {odds: {won: 1/3}}
