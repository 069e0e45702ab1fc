# The die does nothing but decide a secret.
hackdsl: 1
vars:
  armed: {start: false, secret: true}
states:
  begin:
    cases:
      arm: {when: 1d6 > 3, set: {armed: true}}
    actions: {leave: {go: done}}
outcomes:
  done: {}
examples:
  start:
    faces: [5]
    vars: {armed: true}
    # player never sees: 1d6
