# An ally's public move can pass on what only that ally has seen.
hackdsl: 1
seats: {ada: {side: crew}, bo: {side: crew}}
vars:
  cup: {start: 1d2, secret: [ada]}
states:
  signal:
    actions: {nod: {}, shrug: {}}
    go: table
  table:
    seat: bo
    actions:
      lift: {args: {number: 1..2}, go: won if number == cup else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  a nod:
    faces: [1]
    moves: [nod, lift 1]
    outcome: won
    # inexact: 1
