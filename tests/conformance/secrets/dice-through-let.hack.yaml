# Secrecy reaches back through `let` and functions to the dice, but not to other dice.
hackdsl: 1
functions:
  fresh: 1d9999
vars:
  code: {start: 0, secret: true}
states:
  begin:
    let: {rolled: fresh, open: 1d9999}
    set: {code: rolled + 1}
    say: The sign reads {open}.
    go: done
outcomes:
  done: {}
examples:
  rolls:
    faces: [4321, 8765]
    outcome: done
    # player never sees: 4321
    # player sees: 8765
