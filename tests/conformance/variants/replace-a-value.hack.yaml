hackdsl: 1
extends: base.hack.yaml
states:
  door: {actions: {force: {let: {total: 1d4 + skill}}}}
examples:
  odds: {odds: {opened: 0, forced: 1/2}}
