hackdsl: 1
title: d20 combat with a giant leech
about: A homebrew monster that heals itself as it bites.
extends: d20-combat
tables:
  foes:
    rows:
      Leech: {health: 20, armour: 11, aim: 4, damage: 1d6 + 2, traits: blood_drain 3}
effects:
  blood_drain:
    explain: Each of its hits heals it by this number.
    after:
      hit(holder, target, amount, is_critical): {do: "heal(holder, blood_drain[holder])"}
