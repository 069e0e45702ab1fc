# The runner is shown nothing of the warden's move.
hackdsl: 1
seats: [runner, warden]
vars:
  budget: 2
  trap: {start: false, secret: [warden]}
states:
  plan:
    seat: warden
    to: warden
    actions:
      arm: {cases: {paid: {when: budget > 0, set: {trap: true}}}}
      bluff: {}
    go: run
  run: {actions: {dash: {go: lost if trap else won}}}
outcomes:
  won: {win: true}
  lost: {}
examples:
  arm: {moves: [arm]}
  bluff:
    moves: [bluff]
    # runner cannot tell from: arm
