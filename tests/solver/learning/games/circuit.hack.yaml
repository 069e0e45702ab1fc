# A long race: a corner every 25 squares costs tyres, or spins the car, if it is taken too fast.
hackdsl: 1
vars: {square: 0, gear: {start: 1, range: 1..5}, tyres: 6, turn: 0}
states:
  drive:
    actions:
      shift:
        args: {change: -1..1}
        when: gear + change >= 1 and gear + change <= 5
        set: {gear: gear + change}
    go: move
  move:
    let:
      next: square + 2 * gear + 1d3 - 2
      wear: max(0, gear - 2) if floor(next / 25) > floor(square / 25) else 0
    cases:
      spin: {when: wear > tyres, set: {gear: 1, turn: turn + 2}}
      grip: {set: {tyres: tyres - wear, square: next, turn: turn + 1}}
    go: drive
outcomes:
  finished: {once: square >= 199, win: true}
  late: {once: turn >= 28}
