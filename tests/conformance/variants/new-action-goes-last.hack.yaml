hackdsl: 1
extends: base.hack.yaml
states:
  door: {actions: {knock: {go: jammed}}}
examples:
  order:
    vars: {loot: 0}
    # legal moves: force, leave, knock
