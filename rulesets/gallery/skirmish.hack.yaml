hackdsl: 1
title: Skirmish
about: >-
  A d20 fight with initiative. Everyone rolls for their place in the round, and then attacks in
  that order. The GM plays the foes; with no GM they pick their targets at random.
credit: The d20 roll against armour, common to many fantasy games.

# Likeliest to change: tonight's `party` and `foes`. Type them in here, or give `--with party.csv`.
# From a bestiary of your own: `--with bestiary.csv --pick foes="2 Goblin, Wolf"`.
tables:
  party:
    ask: Who is in the party?
    gives: number
    # Other headers that a sheet may use. `speed` is the bonus to initiative, and its `range` keeps
    # a walking speed from being read as that.
    columns:
      health: {aliases: [hp, hit points, max hp]}
      armour: {aliases: [ac, armor, armour class, armor class]}
      speed: {aliases: [initiative, init, initiative bonus, speed], default: 0, range: -10..19}
      aim: {aliases: [to hit, attack bonus, attack, atk]}
      damage: {aliases: [dmg]}
      attacks: {aliases: [number of attacks, no. of attacks], default: 1}
    rows:
      Ilsa: {health: 9, armour: 15, speed: 1, aim: 5, damage: 1d6 + 2}
      Tomas: {health: 7, armour: 13, speed: 3, aim: 5, damage: 1d4 + 3}
  foes:
    ask: What do they face?
    gives: number
    columns:
      health: {aliases: [hp, hit points, max hp]}
      armour: {aliases: [ac, armor, armour class, armor class]}
      speed: {aliases: [initiative, init, initiative bonus, speed], default: 0, range: -10..19}
      aim: {aliases: [to hit, attack bonus, attack, atk]}
      damage: {aliases: [dmg]}
      attacks: {aliases: [number of attacks, no. of attacks], default: 1}
    rows:
      Ogre: {health: 18, armour: 11, speed: 0, aim: 4, damage: 1d6 + 3}

seats:
  heroes: {each: party}

functions:
  fighter:
    args: [who]
    value: party(who) if who in party else foes(who)
  standing:
    args: [band]
    value: "[who for who in band if health[who] > 0]"
  one_attack_each: count(fighter(who).attacks != 1 for who in party + foes) == 0
  attack_order: "[who for who in order for swing in 1..fighter(who).attacks]"

vars:
  health:
    title: Health
    each: who in party + foes
    start: fighter(who).health
    range: 0..fighter(who).health
  order:
    title: Initiative
    start: reverse(sort_by(1d20 + fighter(who).speed for who in party + foes))

states:
  fight:
    explain: >-
      Roll 1d20 + speed for initiative. In that order, each fighter still standing makes all their
      attacks.
    for: me in (order if one_attack_each else attack_order)
    when: health[me] > 0
    seat: me if me in party else gm
    actions:
      attack:
        help: Roll 1d20 + aim against the target's armour.
        args:
          target: {options: standing(foes if me in party else party)}
        cases:
          hit:
            explain: A hit takes the attacker's damage off the target's health.
            when: 1d20 + fighter(me).aim >= fighter(target).armour
            let:
              damage: max(0, fighter(me).damage)
            set:
              health[target]: health[target] - damage
            say: "{me} hits {target} for {damage}."
          miss: {explain: A miss does nothing., say: "{me} misses {target}."}

outcomes:
  victory:
    explain: No foe has any health left.
    once: len(standing(foes)) == 0
    win: true
    say: The last foe falls.
  defeat:
    explain: No hero has any health left.
    once: len(standing(party)) == 0
    say: The party falls.

examples:
  the quickest goes first:
    faces: [5, 15, 10, 6, 4]
    moves: [attack Ogre]
    vars: {order: "Tomas, Ogre, Ilsa", health: "{Ilsa: 9, Tomas: 7, Ogre: 11}"}
  two attacks in a turn:
    set: {foes.Ogre.attacks: 2}
    faces: [1, 1, 20, 15, 1, 15, 2]
    moves: [attack Ilsa, attack Tomas]
    vars: {health: "{Ilsa: 5, Tomas: 2, Ogre: 18}"}
  a feeble hit does not heal:
    pick: {foes: 2 Ogre}
    set: {party.Ilsa.damage: 1d4 - 3, "health[Ogre 1]": 10}
    faces: [20, 1, 1, 1, 15, 1]
    moves: [attack Ogre 1]
    vars: {health: "{Ilsa: 9, Tomas: 7, Ogre 1: 10, Ogre 2: 18}"}
  best play:
    odds: {win: 83.59%}
