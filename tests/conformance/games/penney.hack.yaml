# Penney's game: the second to name three tosses wins 2 times in 3. Tosses are bits.
hackdsl: 1
seats: [ada, bo]
vars: {hers: 0, his: 0, last: 1d8 - 1}
start: first
states:
  first:
    actions:
      name: {args: {run: 0..7}, set: {hers: run}, go: second}
  second:
    seat: bo
    actions:
      name: {args: {run: 0..7}, when: run != hers, set: {his: run, last: 1d8 - 1}, go: look}
  look: {go: won if last == hers else lost if last == his else toss}
  toss: {set: {last: last % 4 * 2 + 1d2 - 1}, go: look}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/3}}
  after three heads:
    moves: [name 7]
    # best move: name 3
