# A shorthand changes a secret's `start`, and it stays secret.
hackdsl: 1
extends: hidden-var.hack.yaml
vars: {code: 1d5000 + 1}
examples:
  hidden:
    faces: [4320]
    vars: {code: 4321}
    # player never sees: 4320
    # player never sees: 4321
