# Only the total of two hidden dice is shown. The higher die is guessed: for each of the totals
# 2 and 12 one roll in 36 wins, and for each of the nine others two do, so 20/36.
hackdsl: 1
vars:
  cup: {start: 2d6, secret: true}
  total: reveal(cup)
states:
  ask:
    actions:
      guess: {args: {n: 1..6}, go: won if n == max(cup) else lost}
      think:
        let: {half: total / 2}
outcomes:
  won: {win: true}
  lost: {}
examples:
  one and six:
    faces: [1, 6]
    moves: [think]
    odds: {win: 5/9}
    # hint: guess 6 wins 1/3
  three and four:
    faces: [3, 4]
    moves: [think]
    # player cannot tell from: one and six
