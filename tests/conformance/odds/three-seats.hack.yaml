# The ally picks the die, and the opponent the worst face count: a d6 over 2.
hackdsl: 1
seats: {ada: {side: crew}, bo: {side: crew}, ice: {}}
vars: {sides: 0}
states:
  equip:
    seat: bo
    actions:
      take: {args: {size: [4, 6]}, set: {sides: size}, go: defend}
  defend:
    seat: ice
    actions:
      block: {args: {level: 1..2}, go: won if 1d(sides) > level else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 2/3}}
