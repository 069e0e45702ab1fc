hackdsl: 1
vars:
  code: {start: 1d4, secret: true}
lists:
  way:
    chooser: player
    items:
      door: The door.
      hatch: {when: code == 1}  # error: leaked-secret
states:
  begin: {pick: way, go: done}
outcomes:
  done: {}
