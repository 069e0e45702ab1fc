hackdsl: 1
vars:
  tries: 2
  mood: {start: calm, options: [calm, wary]}
states:
  begin:
    set:
      tries: true  # error: wrong-type
      mood: angry  # error: unknown-name
      trys: 1  # error: unknown-name
    go: done
outcomes:
  done: {}
