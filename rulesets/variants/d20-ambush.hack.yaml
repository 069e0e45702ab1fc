hackdsl: 1
title: Goblin ambush
about: Four heroes against three bugbears who strike twice, four goblins and a wolf.
extends: d20-combat

tables:
  party:
    rows:
      Rogue: {dex_save: 3}
      Cleric: {traits: "first_slots 6, bless, healing_word 3"}
      Wizard: {traits: "first_slots 6, shield, sleep, burning_hands 13"}
  foes:
    pick: 3 Bugbear, 2 Goblin, 2 Goblin Archer, Wolf
    rows:
      Bugbear: {attacks: 2}
