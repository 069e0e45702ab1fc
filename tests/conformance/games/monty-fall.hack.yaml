# A host who opens one of the other doors blindly gives nothing away: the hint is 1/2.
hackdsl: 1
extends: monty-hall.hack.yaml
states:
  first:
    actions:
      point:
        set:
          goat: one_of((1..3) - [door])
        cases:
          spoilt: {when: goat == car, go: lost}
examples:
  odds: {odds: {won: 1/3}}
  either:
    faces: [1, 3]
    moves: [point 1]
    # hint: open 2 wins 1/2
