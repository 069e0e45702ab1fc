hackdsl: 1
title: d20 monsters
about: A bestiary to pick foes from, and the abilities that its `traits` name.
extends: d20-abilities

tables:
  foes:
    pick: Bandit
    rows:
      Kobold:
        {health: 5, armour: 12, aim: 4, damage: 1d4 + 2, damage_type: piercing, initiative: 2,
         str_save: -2, dex_save: 2, con_save: -1, wis_save: -2, traits: pack_tactics}
      Goblin:
        {health: 7, armour: 15, aim: 4, damage: 1d6 + 2, initiative: 2,
         str_save: -1, dex_save: 2, wis_save: -1}
      Goblin Archer:
        {health: 7, armour: 13, aim: 4, damage: 1d6 + 2, damage_type: piercing, ranged: true,
         initiative: 2, str_save: -1, dex_save: 2, wis_save: -1}
      Wolf:
        {health: 11, armour: 13, aim: 4, damage: 2d4 + 2, damage_type: piercing, initiative: 2,
         str_save: 1, dex_save: 2, con_save: 1, wis_save: 1, traits: "pack_tactics, trip 11"}
      Skeleton:
        {health: 13, armour: 13, aim: 4, damage: 1d6 + 2, damage_type: piercing, initiative: 2,
         dex_save: 2, con_save: 2, wis_save: -1,
         immune: [poison], vulnerable: [bludgeoning], traits: sleepless}
      Zombie:
        {health: 22, armour: 8, aim: 3, damage: 1d6 + 1, damage_type: bludgeoning, initiative: -2,
         str_save: 1, dex_save: -2, con_save: 3,
         immune: [poison], traits: "sleepless, undead_fortitude"}
      Hobgoblin:
        {health: 11, armour: 18, aim: 3, damage: 1d8 + 1, initiative: 1,
         str_save: 1, dex_save: 1, con_save: 1, traits: martial_advantage 2}
      Thug:
        {health: 32, armour: 11, aim: 4, damage: 1d6 + 2, damage_type: bludgeoning, attacks: 2,
         str_save: 2, con_save: 2, traits: pack_tactics}
      Bugbear:
        {health: 27, armour: 16, aim: 4, damage: 2d8 + 2, damage_type: piercing, initiative: 2,
         str_save: 2, dex_save: 2, con_save: 1}
      Ghoul:
        {health: 22, armour: 12, aim: 4, damage: 2d4 + 2, initiative: 2, str_save: 1, dex_save: 2,
         immune: [poison], traits: "sleepless, paralysing_touch 10"}
      Giant Spider:
        {health: 26, armour: 14, aim: 5, damage: 1d8 + 3, damage_type: piercing, initiative: 3,
         str_save: 2, dex_save: 3, con_save: 1, traits: venom 11}
      Ogre:
        {health: 59, armour: 11, aim: 6, damage: 2d8 + 4, damage_type: bludgeoning, initiative: -1,
         str_save: 4, dex_save: -1, con_save: 3, wis_save: -2}
      Gargoyle:
        {health: 52, armour: 15, aim: 4, damage: 1d6 + 2, attacks: 2, str_save: 2, con_save: 3,
         resists: [bludgeoning, piercing, slashing], immune: [poison]}
      Hell Hound:
        {health: 45, armour: 15, aim: 5, damage: 1d8 + 3, damage_type: piercing, initiative: 1,
         str_save: 3, dex_save: 1, con_save: 2, wis_save: 1,
         immune: [fire], traits: "pack_tactics, fiery_bite 2, fire_breath 12"}

effects:
  pack_tactics:
    explain: It has advantage if an ally is beside its target.
    change:
      has_advantage(holder, target): inherited or is_flanked(holder, target)
  martial_advantage:
    explain: Its hit deals this many d6 more if an ally is beside its target.
    change:
      damage_roll(holder, target, is_critical): >-
        inherited + (martial_advantage[holder] * (2 if is_critical else 1))d6
        if is_flanked(holder, target) else inherited
  trip:
    explain: Whoever it hits falls prone, unless they pass a Strength save of this number.
    after:
      hit(holder, target, amount, is_critical):
        when: not saves(target, str, trip[holder])
        set: {"prone[target]": 1}
        say: "{target} falls prone."
  paralysing_touch:
    explain: Whoever it hits is paralysed, unless they pass a Constitution save of this number.
    after:
      hit(holder, target, amount, is_critical):
        when: health[target] > 0 and not saves(target, con, paralysing_touch[holder])
        do: end_concentration(target)
        set: {"paralysed[target]": 10, "struggling[target]": "paralysing_touch[holder]"}
        say: "{target} is paralysed."
  venom:
    explain: Its hit adds 2d8 poison damage, halved by a Constitution save of this number.
    after:
      hit(holder, target, amount, is_critical):
        when: health[target] > 0
        do: blast([target], 2d8, poison, con, venom[holder])
  fiery_bite:
    explain: Its hit adds this many d6 of fire damage.
    after:
      hit(holder, target, amount, is_critical):
        when: health[target] > 0
        do: take_damage(target, (fiery_bite[holder] * (2 if is_critical else 1))d6, fire, false)
  undead_fortitude:
    explain: >-
      Damage that would destroy it leaves it 1 health if it passes a Constitution save of 5 + the
      damage, unless that is radiant or a critical hit.
    after:
      take_damage(holder, amount, type, is_critical):
        when: >-
          excess >= 0 and excess < harm and type != radiant and not is_critical
          and saves(holder, con, 5 + harm)
        set: {"health[holder]": 1}
        say: "{holder} stays up."
  fire_breath: {explain: "6d6 fire to three near enemies. Dexterity save of this number."}
  breath_spent:
    explain: Its breath comes back if it rolls 5 or 6 on 1d6 as its turn starts.
    after:
      start_turn(holder): {when: 1d6 >= 5, set: {"breath_spent[holder]": 0}}

states:
  turn:
    actions:
      breathe-fire:
        help: 6d6 fire to three enemies in the near zone.
        args:
          victims: {some_of: in_melee(enemies(me)), count: 1..3}
        when: fire_breath[me] > 0 and breath_spent[me] == 0 and actions_left > 0
        do: blast(victims, 6d6, fire, dex, fire_breath[me])
        set: {"breath_spent[me]": 1, actions_left: actions_left - 1}

# Attacks are rated 0 or less, so a foe prefers any action that is rated above 0.
gm_tactics:
  breathe-fire: len(victims)
  cast-shield: 1
