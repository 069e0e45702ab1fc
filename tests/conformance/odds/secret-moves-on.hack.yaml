# What was learnt goes stale when the secret is rolled again, half of the time: 1/2 + 1/6.
hackdsl: 1
extends: memory.hack.yaml
states:
  corridor:
    actions:
      walk:
        cases:
          shuffle: {when: 1d2 == 1, to: gm, set: {cup: 1d3}}
examples:
  odds: {odds: {won: 2/3}}
