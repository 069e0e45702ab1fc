# An error points to the file and line that its text came from.
hackdsl: 1
extends: base.hack.yaml  # error: unknown-name in base.hack.yaml:12
inputs: {skill: null}
