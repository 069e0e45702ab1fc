# A fight: a troll regenerates unless it is burning, and supplies are few.
hackdsl: 1
vars:
  hero: {start: 40, range: 0..40}
  troll: {start: 60, range: 0..60}
  burning: {start: 0, range: 0..3}
  flasks: 2
  potions: 2
states:
  act:
    actions:
      slash:
        set: {troll: troll - (1d6 + 4 if 1d4 > 1 else 0)}
      smash:
        set: {troll: troll - (1d6 + 14 if 1d3 == 1 else 0)}
      ignite:
        when: flasks > 0
        set: {flasks: flasks - 1, burning: 3, troll: troll - 3}
      drink:
        when: potions > 0
        set: {potions: potions - 1, hero: hero + 16}
    go: slain if troll == 0 else answer
  answer:
    set:
      troll: troll + (0 if burning > 0 else 2)
      burning: burning - 1
      hero: hero - 1d6 - 1
    go: eaten if hero == 0 else act
outcomes: {slain: {win: true}, eaten: {}}
