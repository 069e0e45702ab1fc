# Text for the GM alone tells the player nothing.
hackdsl: 1
extends: evidence-from-text.hack.yaml
states:
  dial: {actions: {guess: {cases: {low: {to: gm}, high: {to: gm}}}}}
examples:
  odds: {odds: {won: 1/2}}
