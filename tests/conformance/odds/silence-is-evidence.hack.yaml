# Saying nothing differs from saying something.
hackdsl: 1
extends: evidence-from-text.hack.yaml
states:
  dial: {actions: {guess: {cases: {high: null}}}}
examples:
  odds: {odds: {won: 3/4}}
