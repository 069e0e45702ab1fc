# Dice flow into a secret when they pick its value, and through a named step's args.
hackdsl: 1
vars:
  coin: {start: 0, secret: true}
  code: {start: 0, secret: true}
steps:
  store: {args: [value], set: {code: value}}
states:
  begin:
    do: store(1d9999)
    set: {coin: 1 if 1d9999 > 5000 else 2}
    go: done
outcomes:
  done: {}
examples:
  hidden:
    faces: [4321, 8765]
    vars: {coin: 1}
    # player never sees: 4321
    # player never sees: 8765
