# Numbered rows need a `roll` to be rolled on.
hackdsl: 1
tables:
  noise: {rows: {1-3: Quiet., 4-6: Loud.}}
vars:
  heard: roll(noise)  # error: no-roll
states:
  begin: {go: done}
outcomes:
  done: {}
