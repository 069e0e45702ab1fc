# The GM draws evenly from the highest-rated moves, and follows `default` if none is rated.
hackdsl: 1
inputs:
  is_rated: true
vars:
  total: 0
lists:
  extra:
    default: little
    items:
      little: {set: {total: total + 10}}
      much: {set: {total: total + 20}}
states:
  give:
    for: me in [gm, player]
    seat: me
    actions:
      add:
        args: {n: 1..4}
        set: {total: total + n}
    go: finish
  finish: {pick: extra, go: done}
score: total
gm_tactics:
  add: min(n, 3) if is_rated else none
  much: 1 if is_rated else none
tactics:
  least: {add: -n}
outcomes:
  done: {}
examples:
  ties are drawn evenly:
    odds: {score: 55/2}  # 3.5 + 4 + 20
  unrated:
    set: {is_rated: false}
    odds: {score: 33/2}  # 2.5 + 4 + 10
  tactics never choose for the GM:
    tactics: least
    odds: {score: 49/2}  # 3.5 + 1 + 20
