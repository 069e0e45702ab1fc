hackdsl: 1
extends: bsae.hack.yaml  # error: not-found
