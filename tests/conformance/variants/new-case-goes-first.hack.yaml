hackdsl: 1
extends: base.hack.yaml
states:
  door: {actions: {force: {cases: {snap: {when: total % 2 == 0, go: jammed}}}}}
examples:
  odds: {odds: {opened: 1/6, forced: 1/6}}
