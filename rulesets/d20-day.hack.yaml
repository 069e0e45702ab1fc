hackdsl: 1
title: An adventuring day
about: >-
  Three fights of d20-combat, with a short rest before the last. The party's health, spell slots
  and effects carry from each to the next.

# Likeliest to change: each fight's `pick` and `rest`. For your own heroes, give the first fight
# `with: party.csv`, and they go on to the others.
subgames:
  road:
    ruleset: d20-combat
    title: The road
    pick: {foes: "3 Goblin, 2 Goblin Archer, Wolf"}
  crypt:
    ruleset: d20-combat
    title: The crypt
    after: road
    pick: {foes: "2 Skeleton, Zombie, Ghoul"}
  lair:
    ruleset: d20-combat
    title: The lair
    after: crypt
    set: {rest: short}
    pick: {foes: "Ogre, Hell Hound"}

seats: [players]

# What is left at the end, for `odds --of`. A party that falls has nothing.
vars:
  health_left: {title: Health left, start: 0}
  slots_left: {title: Spell slots left, start: 0}

states:
  morning:
    explain: Fight on the road.
    play: {subgame: road, seats: {heroes: players}}
    go: noon if road.outcome == victory else fallen
  noon:
    explain: Go straight on to the crypt.
    play: {subgame: crypt, seats: {heroes: players}}
    go: evening if crypt.outcome == victory else fallen
  evening:
    explain: Take a short rest, and then fight in the lair.
    play: {subgame: lair, seats: {heroes: players}}
    go: survived if lair.outcome == victory else fallen

outcomes:
  survived:
    explain: The party wins all three fights.
    win: true
    set:
      health_left: sum(lair.health)
      slots_left: >-
        sum(lair.first_slots) - sum(lair.first_spent)
        + sum(lair.second_slots) - sum(lair.second_spent)
  fallen: {explain: The party loses a fight.}
