# Best play's mean score is 245.87 (published).
hackdsl: 1
title: Yahtzee (13 boxes, upper bonus, no extra-Yahtzee bonus or joker)
tables:
  box:
    gives: number
    rows:
      ones: count(dice == 1)
      twos: 2 * count(dice == 2)
      threes: 3 * count(dice == 3)
      fours: 4 * count(dice == 4)
      fives: 5 * count(dice == 5)
      sixes: 6 * count(dice == 6)
      three_kind: sum(dice) if most >= 3 else 0
      four_kind: sum(dice) if most >= 4 else 0
      house: 25 if most == 3 and any(count(dice == f) == 2 for f in 1..6) else 0
      small: 30 if any(f + 1 in dice and f + 2 in dice and f + 3 in dice for f in dice) else 0
      large: 40 if dice in [1..5, 2..6] else 0
      yahtzee: 50 if most == 5 else 0
      chance: sum(dice)
functions:
  most: max([count(dice == f) for f in 1..6])
vars:
  dice: sort(5d6)
  used: {each: b in box, start: false}
  upper: {start: 0, range: 0..63}
  total: 0
states:
  throwing:
    for: throw in 1..2
    actions:
      keep:
        args:
          kept: {some_of: dice}
        set:
          dice: sort(kept + (5 - len(kept))d6)
    go: scoring
  scoring:
    actions:
      write:
        args:
          b: {options: box}
        when: not used[b]
        let: {pts: box(b)}
        set:
          used[b]: true
          total: total + pts
          upper: upper + (pts if b in [ones, twos, threes, fours, fives, sixes] else 0)
          dice: sort(5d6)
        go: throwing
outcomes:
  done: {once: "all(used[b] for b in box)"}
score: total + (35 if upper == 63 else 0)
