hackdsl: 1
title: d20 rosters
about: The columns of `party` and `foes`, with the other headers that a sheet may use for them.
credit: >-
  This work includes material taken from the System Reference Document 5.1 ("SRD 5.1") by Wizards
  of the Coast LLC and available at https://dnd.wizards.com/resources/systems-reference-document.
  The SRD 5.1 is licensed under the Creative Commons Attribution 4.0 International License
  available at https://creativecommons.org/licenses/by/4.0/legalcode. The wording is our own, and
  some rules are simplified.

# A row needs `health`, `armour`, `aim` and `damage`. The other columns have defaults. The two
# rosters have the same columns, so that `creature` can read either.
tables:
  party:
    title: Party
    ask: Who is in the party?
    gives:
      {health: number, armour: number, aim: number, damage: number, damage_type: option,
       ranged: truth, resists: list, immune: list, vulnerable: list, traits: effects,
       hit_die: number}
    columns:
      health: {aliases: [hp, hit points, max hp]}
      armour: {aliases: [ac, armor, armour class, armor class]}
      aim: {aliases: [to hit, attack bonus, atk]}
      damage: {aliases: [dmg]}
      damage_type: {default: slashing}
      attacks: {aliases: [number of attacks], default: 1}
      ranged: {default: false}
      initiative: {aliases: [init, initiative bonus], default: 0}
      str_save: {default: 0}
      dex_save: {default: 0}
      con_save: {default: 0}
      wis_save: {default: 0}
      resists: {aliases: [resistances, damage resistances], default: []}
      immune: {aliases: [immunities, damage immunities], default: []}
      vulnerable: {aliases: [vulnerabilities, damage vulnerabilities], default: []}
      traits: {default: none}
      level: {default: 1}
      hit_die: {default: 1d8}
    rows:
      Guard: {health: 11, armour: 16, aim: 3, damage: 1d6 + 1}
  foes:
    title: Foes
    ask: What do they face?
    carry: false
    gives:
      {health: number, armour: number, aim: number, damage: number, damage_type: option,
       ranged: truth, resists: list, immune: list, vulnerable: list, traits: effects,
       hit_die: number}
    columns:
      health: {aliases: [hp, hit points, max hp]}
      armour: {aliases: [ac, armor, armour class, armor class]}
      aim: {aliases: [to hit, attack bonus, atk]}
      damage: {aliases: [dmg]}
      damage_type: {default: slashing}
      attacks: {aliases: [number of attacks], default: 1}
      ranged: {default: false}
      initiative: {aliases: [init, initiative bonus], default: 0}
      str_save: {default: 0}
      dex_save: {default: 0}
      con_save: {default: 0}
      wis_save: {default: 0}
      resists: {aliases: [resistances, damage resistances], default: []}
      immune: {aliases: [immunities, damage immunities], default: []}
      vulnerable: {aliases: [vulnerabilities, damage vulnerabilities], default: []}
      traits: {default: none}
      level: {default: 1}
      hit_die: {default: 1d8}
    rows:
      Bandit:
        {health: 11, armour: 12, aim: 3, damage: 1d6 + 1, initiative: 1, dex_save: 1, con_save: 1}
  damage_types:
    rows:
      {acid: Acid, bludgeoning: Bludgeoning, cold: Cold, fire: Fire, force: Force,
       lightning: Lightning, necrotic: Necrotic, piercing: Piercing, poison: Poison,
       psychic: Psychic, radiant: Radiant, slashing: Slashing, thunder: Thunder}
  saving_throws:
    rows: {str: Strength, dex: Dexterity, con: Constitution, wis: Wisdom, death: Death}

seats:
  heroes: {each: party}

vars:
  health:
    title: Health
    each: who in party + foes
    start: creature(who).health
    range: 0..creature(who).health
    carry: true
  zone:
    title: Zone
    each: who in party + foes
    options: [near, far]
    start: far if creature(who).ranged else near
  hit_dice:
    title: Hit dice
    each: who in party
    start: party(who).level
    range: 0..party(who).level
    carry: true

functions:
  allies: {args: [who], value: party if who in party else foes}
  enemies: {args: [who], value: foes if who in party else party}
  creature:
    args: [who]
    value: party(who) if who in party else foes(who)
