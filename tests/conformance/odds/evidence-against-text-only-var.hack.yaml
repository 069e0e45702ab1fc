# "Warm" compares the cup with a public var that nothing else reads.
hackdsl: 1
extends: blind-guess.hack.yaml
vars: {probe: 1d3}
states:
  clue:
    cases:
      warm: {when: probe == cup, say: Warm.}
examples:
  odds: {odds: {won: 2/3}}
