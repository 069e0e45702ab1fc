hackdsl: 1
title: Spies
seats: [ada, bo, cy]
vars:
  code: {start: 7000 + 1d6, secret: true}
  hand: {start: 8000, secret: [bo]}
  mole: {start: north, options: [north, south], secret: true}
states:
  whisper:
    to: [ada, bo]
    say: For ada and bo.
    go: note
  note:
    to: cy
    say: For cy.
    go: first
  first:
    say: For all.
    seat: ada
    actions:
      undo:
        say: Ada undoes the knot.
      wait:
        to: ada
        say: For ada.
    go: second
  second:
    seat: bo
    actions:
      listen: {}
    go: plot
  plot:
    seat: gm
    actions:
      plant:
        to: gm
        args: {side: [north, south]}
        set: {mole: side}
        say: The code is {code}.
    go: last
  last:
    seat: bo
    actions:
      leave: {go: out}
outcomes:
  out: {win: true}
