# Each file's changes apply in turn, and the base that they share applies once.
hackdsl: 1
extends: [new-default.hack.yaml, replace-a-value.hack.yaml]
examples:
  skill 4 on a d4: {odds: {opened: 1/2, forced: 1/2}}
