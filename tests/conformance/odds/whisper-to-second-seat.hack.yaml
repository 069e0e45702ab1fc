# Bo is told the code and then guesses it, so the crew always wins. The seats know different things.
hackdsl: 1
seats: {ada: {side: crew}, bo: {side: crew}}
vars:
  code: {start: 1d6, secret: true}
states:
  first:
    seat: ada
    actions:
      guess: {args: {n: 1..6}, cases: {right: {when: n == code, go: won}}, go: whisper}
  whisper:
    to: bo
    say: The code is {reveal(code)}.
    go: second
  second:
    seat: bo
    actions:
      guess: {args: {n: 1..6}, go: won if n == code else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  start:
    faces: [3]
    vars: {code: 3}
    # inexact: 1
