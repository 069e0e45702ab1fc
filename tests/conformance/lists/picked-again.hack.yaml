# Each pick starts with the whole list.
hackdsl: 1
lists:
  boon: {chooser: player, count: 2, items: {big: {set: {sum_up: sum_up + 5}}, small: {}, tiny: {}}}
vars: {sum_up: 0, rounds: 0}
states:
  begin:
    set: {rounds: rounds + 1}
    pick: boon
    go: begin if rounds < 2 else won if sum_up == 10 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  twice: {moves: [big, small, tiny, big], outcome: won}
  odds: {odds: {won: 1}}
