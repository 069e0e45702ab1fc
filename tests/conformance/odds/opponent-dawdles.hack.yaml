# The warden can end the game in its own favour at no cost.
hackdsl: 1
seats: [runner, warden]
states:
  dash: {go: won if 1d2 == 1 else cornered}
  cornered: {seat: warden, actions: {arrest: {go: caught}, wait: {}}}
outcomes:
  won: {win: true}
  caught: {}
examples:
  start:
    odds: {caught: 1/2}
