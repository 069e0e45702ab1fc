hackdsl: 1
title: d20 combat
about: >-
  A fifth-edition fight between four 3rd-level heroes and the foes that you pick, with initiative,
  reactions, spells, conditions, death saves and rests.

# What you are likeliest to change:
#   pick    tonight's foes, from the bestiary in parts/d20-monsters
#   party   your own heroes; the traits are in parts/d20-abilities
# The rules themselves are in parts/d20-core, and the conditions in parts/d20-conditions.

extends: d20-monsters

tables:
  foes:
    pick: 2 Bugbear, 2 Goblin, 2 Goblin Archer, Wolf
  party:
    rows:
      Guard: null
      Fighter:
        {health: 28, armour: 18, aim: 5, damage: 1d8 + 5, initiative: 1, level: 3,
         hit_die: 1d10 + 2, str_save: 5, dex_save: 1, con_save: 4, wis_save: 1,
         traits: "second_wind 3, action_surge"}
      Rogue:
        {health: 21, armour: 15, aim: 5, damage: 1d6 + 3, damage_type: piercing, ranged: true,
         initiative: 3, level: 3, hit_die: 1d8 + 1, dex_save: 5, con_save: 1, wis_save: 1,
         traits: sneak_attack 2}
      Cleric:
        {health: 24, armour: 18, aim: 4, damage: 1d6 + 2, damage_type: bludgeoning, level: 3,
         hit_die: 1d8 + 2, str_save: 2, con_save: 2, wis_save: 5,
         traits: "first_slots 4, second_slots 2, bless, healing_word 3, blindness 13"}
      Wizard:
        {health: 17, armour: 12, aim: 5, damage: 1d10, damage_type: fire, ranged: true,
         initiative: 2, level: 3, hit_die: 1d6 + 1, str_save: -1, dex_save: 2, con_save: 1,
         wis_save: 3,
         traits: "first_slots 4, second_slots 2, shield, sleep, burning_hands 13, shatter 13"}

examples:
  # The first five faces are initiative: the four heroes in order, and then the foe.
  a critical hit doubles the dice and not the bonus:
    pick: {foes: Ogre}
    faces: [20, 1, 1, 1, 1,  20, 3, 4]
    moves: [attack Ogre]
    vars: {health: "{Fighter: 28, Rogue: 21, Cleric: 24, Wizard: 17, Ogre: 47}"}
  a mace shatters a skeleton:
    pick: {foes: Skeleton}
    faces: [1, 1, 20, 1, 1,  9, 5]
    moves: [attack Skeleton]
    outcome: victory
