# A shorthand changes only the default, so the range stays. Examples are not inherited.
hackdsl: 1
extends: base.hack.yaml
inputs: {skill: 4}
examples:
  better: {odds: {opened: 2/3, forced: 1/3}}
  still bounded: {set: {skill: 6}, refused: true}
