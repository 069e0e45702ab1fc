# Three dice against two, in Risk: 2,890, 2,611 and 2,275 rolls of 7,776.
hackdsl: 1
states:
  battle:
    let:
      attack: sort(3d6)
      defence: sort(2d6)
      kills: count(attack[-n] > defence[-n] for n in 1..2)
    go: both if kills == 2 else one_each if kills == 1 else neither
outcomes: {both: {win: true}, one_each: {}, neither: {}}
examples:
  odds: {odds: {both: 2890/7776, one_each: 2611/7776, neither: 2275/7776}}
