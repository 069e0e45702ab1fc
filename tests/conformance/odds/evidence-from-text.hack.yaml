# "Higher" and "lower" find 3 of 4 notches in two guesses.
hackdsl: 1
vars:
  notch: {start: 1d4, secret: true}
  tries: 2
states:
  dial:
    actions:
      guess:
        args: {number: 1..4}
        set: {tries: tries - 1}
        cases:
          right: {when: number == notch, go: won}
          last: {when: tries == 0, go: lost}
          low: {when: number < notch, say: Higher.}
          high: Lower.
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 3/4}}
  told higher:
    faces: [4]
    moves: [guess 2]
    # hint: guess 3 wins 1/2
    # hint: guess 1 wins 0
