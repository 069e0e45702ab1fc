hackdsl: 1
extends: extends-itself.hack.yaml  # error: cycle
