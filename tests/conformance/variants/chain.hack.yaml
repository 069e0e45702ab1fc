# A variant of a variant may put back what that one removed.
hackdsl: 1
extends: null-removes.hack.yaml
states:
  door: {actions: {leave: {go: opened}}}
examples:
  odds: {odds: {opened: 1}}
