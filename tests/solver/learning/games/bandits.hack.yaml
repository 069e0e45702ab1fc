# A fight against three unlike foes, with a choice of target and two sweeping blows.
hackdsl: 1
tables:
  foes:
    gives: {health: number, armour: number, damage: number}
    rows:
      Archer: {health: 6, armour: 3, damage: 3}
      Brute: {health: 14, armour: 2, damage: 4}
      Guard: {health: 9, armour: 4, damage: 2}
vars:
  health: {each: foe in foes, start: foes(foe).health, range: 0..14}
  hero: {start: 28, range: 0..28}
  sweeps: 2
functions:
  standing: "[foe for foe in foes if health[foe] > 0]"
states:
  act:
    actions:
      strike:
        args: {target: {options: standing}}
        set:
          health[target]: health[target] - (1d4 + 3 if 1d6 >= foes(target).armour else 0)
      sweep:
        when: sweeps > 0
        set: {sweeps: sweeps - 1}
        cases:
          each: {for: foe in standing, set: {"health[foe]": "health[foe] - 2"}}
    go: answer
  answer:
    set:
      hero: hero - sum(foes(foe).damage if 1d2 == 1 else 1 for foe in standing)
    go: act
outcomes:
  victory: {once: len(standing) == 0, win: true}
  defeat: {once: hero == 0}
