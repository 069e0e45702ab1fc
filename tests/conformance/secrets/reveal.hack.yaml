hackdsl: 1
vars:
  code: {start: 1d9999, secret: true}
  last_digit: none
states:
  wait:
    actions:
      peek:
        set: {last_digit: reveal(code % 10)}
      read:
        say: It is {reveal(code)}.
      leave: {go: done}
outcomes:
  done: {}
examples:
  a part:
    faces: [4321]
    moves: [peek]
    vars: {last_digit: 1}
    # player never sees: 4321
  all of it:
    faces: [4321]
    moves: [read]
    # player sees: It is 4321
