hackdsl: 1
title: Patrol
about: A machine that takes a set number of moves, so that steps can be counted.
seats: [thief]

inputs:
  moves: {default: 50, range: 1..100000}

vars: {turn: 0, heat: 0, loot: 0}

states:
  quiet:
    actions:
      sneak:
        set:
          loot: loot + (1 if 1d6 >= 3 else 0)
          heat: max(0, heat - 1)
      rush:
        let: {face: 1d6}
        set:
          loot: loot + face
          heat: heat + (2 if face <= 3 else 1)
    go: check
  alarm:
    actions:
      hide:
        set:
          heat: max(0, heat - 1d6)
      run:
        set:
          loot: max(0, loot - 1d6)
          heat: heat - 2
    go: check
  check:
    set: {turn: turn + 1}
    say: Loot {loot}, heat {heat}.
    cases:
      over:
        when: turn == moves
        go: rich if loot >= moves * 1.4 else poor
      noticed:
        when: heat >= 4
        go: alarm
    go: quiet

outcomes:
  rich: {win: true}
  poor: {}
