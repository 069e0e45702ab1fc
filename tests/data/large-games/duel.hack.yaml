hackdsl: 1
title: A duel
seats: [hero]

vars:
  health: {start: 100, range: 0..100}
  foe: {start: 150, range: 0..150}
  blasts: 10
  potions: 3

states:
  turn:
    actions:
      hit:
        set: {foe: foe - 2d8}
      blast:
        when: blasts > 0
        set: {blasts: blasts - 1, foe: foe - 4d6}
      drink:
        when: potions > 0
        set: {potions: potions - 1, health: health + 2d8}
    go: won if foe == 0 else answer
  answer:
    set: {health: health - 2d6}
    go: lost if health == 0 else turn

outcomes:
  won: {win: true}
  lost: {}
