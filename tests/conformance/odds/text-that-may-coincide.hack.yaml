# Under cup 1 the text shows a count of 1 or 2, and otherwise always 1.
# A 2 gives cup 1 away (1/6), and a 1 leaves cup 2 as good as any (1/3).
hackdsl: 1
extends: blind-guess.hack.yaml
vars: {knocks: 1d2}
states:
  clue:
    cases:
      echo: {when: cup == 1, say: "{knocks} knocks."}
      dull: 1 knocks.
examples:
  odds: {odds: {won: 1/2}}
