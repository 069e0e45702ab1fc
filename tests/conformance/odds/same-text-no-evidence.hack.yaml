# Two cases that say the same thing look alike.
hackdsl: 1
extends: evidence-from-text.hack.yaml
states:
  dial: {actions: {guess: {cases: {low: Wrong., high: Wrong.}}}}
examples:
  odds: {odds: {won: 1/2}}
