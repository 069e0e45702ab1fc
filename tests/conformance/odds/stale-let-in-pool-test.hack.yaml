# The first round wins on a 3 or more (2/3), and otherwise the same die fails again at 5.
hackdsl: 1
vars:
  level: 3
  hand: 0d6
states:
  round:
    let: {need: level}
    cases:
      again: {when: len(hand) > 0, go: won if count(hand >= need) > 0 else lost}
      first:
        set: {level: level + 2, hand: 1d6}
        go: won if count(hand >= need) > 0 else round
outcomes:
  won: {win: true}
  lost: {}
examples:
  start:
    odds: {win: 2/3}
