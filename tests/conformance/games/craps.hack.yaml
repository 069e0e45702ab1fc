# The pass line wins 244 times in 495.
hackdsl: 1
vars: {point: 0}
states:
  come_out:
    set: {point: 2d6}
    go: won if point in [7, 11] else lost if point in [2, 3, 12] else chase
  chase:
    let: {total: 2d6}
    go: won if total == point else lost if total == 7 else chase
outcomes:
  won: {win: true}
  lost: {}
examples:
  the point by other faces: {faces: [1, 5, 2, 2, 3, 3], outcome: won}
  odds: {odds: {won: 244/495}}
