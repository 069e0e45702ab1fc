# Switching wins 2 times in 3.
hackdsl: 1
vars:
  car: {start: 1d3, secret: true}
  goat: {start: 0, secret: true}
states:
  first:
    actions:
      point:
        args: {door: 1..3}
        set:
          goat: one_of((1..3) - [door] - [car])
        say: There is a goat behind {reveal(goat)}.
        go: second
  second:
    actions:
      open: {args: {door: 1..3}, go: won if door == car else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 2/3}}
  switch:
    faces: [1, 3]
    moves: [point 1]
    # best move: open 2
    # hint: open 1 wins 1/3
