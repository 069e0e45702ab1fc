hackdsl: 1
title: d20 combat with a cinder imp
about: A homebrew monster that bursts into flame as it dies.
extends: d20-combat
tables:
  foes:
    rows:
      Cinder Imp: {health: 6, armour: 13, aim: 4, damage: 1d4 + 1, traits: death_burst 11}
effects:
  death_burst:
    after:
      take_damage(holder, amount, type, is_critical):
        when: excess >= 0 and excess < harm
        do: blast(in_melee(enemies(holder)), 2d6, fire, dex, death_burst[holder])
