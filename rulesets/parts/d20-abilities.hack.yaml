hackdsl: 1
title: d20 class features and spells
about: What the heroes can do. Each is an effect to list under `traits`, and some have an action.
extends: [d20-turns, d20-conditions]

vars:
  blessed_by: {each: who in party + foes, start: who, carry: true, show: false}
  sleep_left: {start: 0, show: false}

# The number after a trait, as in `burning_hands 13`, is the "this number" of its text.
effects:
  second_wind: {explain: "Once between rests, use a bonus action to heal 1d10 + this number."}
  wind_spent: {explain: A rest restores it., carry: true, countdown: short_rest(holder)}
  action_surge: {explain: "Once between rests, take a second action in your turn."}
  surge_spent: {explain: A rest restores it., carry: true, countdown: short_rest(holder)}
  sneak_attack:
    explain: >-
      Once a turn, a hit deals this many d6 more if you have advantage, or if an ally is beside the
      target and you have no disadvantage.
    change:
      damage_roll(holder, target, is_critical): >-
        inherited + (sneak_attack[holder] * (2 if is_critical else 1))d6
        if can_sneak(holder, target) else inherited
    before:
      hit(holder, target, amount, is_critical):
        when: can_sneak(holder, target)
        set: {"sneak_spent[holder]": 1}
  sneak_spent:
    explain: You have made this turn's sneak attack.
    countdown: [start_turn(holder), end_turn(holder)]

  bless: {explain: "1st level, concentration: bless three allies for ten rounds."}
  blessed:
    explain: Add 1d4 to your attacks and saves.
    carry: true
    change:
      attack_bonus(holder): inherited + 1d4
      save_bonus(holder, ability): inherited + 1d4
    after:
      end_concentration(who):
        when: blessed_by[holder] == who
        set: {"blessed[holder]": 0, "blessed_by[holder]": holder}
  healing_word: {explain: "1st level, bonus action: heal 1d4 for each slot level, + this number."}
  blindness: {explain: "2nd level: blind a foe that fails a Constitution save of this number."}
  shield:
    explain: "1st level, reaction: gain 5 armour until your next turn, if that would stop a hit."
    before:
      resolve_attack(who, holder, die, total):
        when: >-
          die > 1 and die < 20 and total - armour_class(holder) in 0..4
          and reacted[holder] == 0 and slots_left(holder, 1) > 0 and not is_helpless(holder)
        pick: shield_reaction
  shielded:
    explain: You have 5 more armour until your next turn.
    countdown: start_turn(holder)
    change:
      armour_class(holder): inherited + 5
  sleep: {explain: "1st level: 5d8 health of the foes in one zone fall asleep, the weakest first."}
  sleepless: {explain: Magic cannot put it to sleep.}
  burning_hands: {explain: "1st level: 3d6 fire to three near foes. Dexterity save of this number."}
  shatter: {explain: "2nd level: 3d8 thunder to three far foes. Constitution save of this number."}

functions:
  can_sneak:
    args: [who, target]
    value: >-
      sneak_spent[who] == 0 and
      (edge(who, target) > 0 or (is_flanked(who, target) and not has_disadvantage(who, target)))
  standing:
    args: [band]
    value: "[who for who in band if health[who] > 0]"

lists:
  shield_reaction:
    ask: Cast Shield?
    chooser: holder
    items:
      cast-shield:
        do: spend_slot(holder, 1)
        set: {"shielded[holder]": 1, "reacted[holder]": 1}
      take-hit: {}

states:
  turn:
    actions:
      second-wind:
        help: Bonus action. Heal yourself.
        when: >-
          second_wind[me] > 0 and wind_spent[me] == 0 and has_bonus_action
          and health[me] < creature(me).health
        do: heal(me, 1d10 + second_wind[me])
        set: {"wind_spent[me]": 1, has_bonus_action: false}
      action-surge:
        help: Take another action.
        when: action_surge[me] > 0 and surge_spent[me] == 0 and actions_left == 0
        set: {"surge_spent[me]": 1, actions_left: 1}
      bless:
        help: Three allies add 1d4 to attacks and saves, while you concentrate.
        args:
          chosen: {some_of: standing(allies(me)), count: "min(3, len(standing(allies(me))))"}
        when: bless[me] > 0 and actions_left > 0 and can_cast(me, 1)
        do: ["cast(me, 1)", end_concentration(me)]
        set: {"concentrating[me]": 10, actions_left: actions_left - 1}
        cases:
          each: {for: ally in chosen, set: {"blessed[ally]": 1, "blessed_by[ally]": me}}
      healing-word:
        help: Bonus action. Heal an ally, even a dying one.
        args:
          ally: {options: allies(me)}
        when: >-
          healing_word[me] > 0 and has_bonus_action and can_cast(me, 1)
          and is_alive(ally) and health[ally] < creature(ally).health
        do: ["cast(me, 1)", "heal(ally, (slot)d4 + healing_word[me])"]
        set: {has_bonus_action: false}
      blindness:
        help: Blind a foe for ten turns, or until it saves.
        args:
          target: {options: standing(enemies(me))}
        when: blindness[me] > 0 and actions_left > 0 and can_cast(me, 2)
        do: cast(me, 2)
        set: {actions_left: actions_left - 1}
        cases:
          struck:
            when: not saves(target, con, blindness[me])
            set: {"blinded[target]": 10, "struggling[target]": "blindness[me]"}
      sleep:
        help: Put 5d8 health of foes to sleep for ten turns, or 7d8 with a 2nd-level slot.
        args:
          area: [near, far]
        when: >-
          sleep[me] > 0 and actions_left > 0 and can_cast(me, 1)
          and any(zone[who] == area for who in standing(enemies(me)))
        do: cast(me, 1)
        set: {sleep_left: (3 + 2 * slot)d8, actions_left: actions_left - 1}
        cases:
          each:
            for: who in sort_by(health[other] for other in standing(enemies(me)))
            when: >-
              zone[who] == area and asleep[who] + sleepless[who] == 0 and health[who] <= sleep_left
            do: end_concentration(who)
            set: {sleep_left: "sleep_left - health[who]", "asleep[who]": 10, "prone[who]": 1}
            say: "{who} falls asleep."
      burning-hands:
        help: 3d6 fire to three foes in the near zone, or 4d6 with a 2nd-level slot.
        args:
          victims: {some_of: in_melee(enemies(me)), count: 1..3}
        when: burning_hands[me] > 0 and actions_left > 0 and can_cast(me, 1)
        do: ["cast(me, 1)", "blast(victims, (2 + slot)d6, fire, dex, burning_hands[me])"]
        set: {actions_left: actions_left - 1}
      shatter:
        help: 3d8 thunder to three foes in the far zone.
        args:
          victims: {some_of: standing(enemies(me)) - in_melee(enemies(me)), count: 1..3}
        when: shatter[me] > 0 and actions_left > 0 and can_cast(me, 2)
        do: ["cast(me, 2)", "blast(victims, 3d8, thunder, con, shatter[me])"]
        set: {actions_left: actions_left - 1}

tactics:
  steady:
    second-wind: 5 if health[me] <= creature(me).health / 2 else -1
    action-surge: 5
    bless: 4 if concentrating[me] == 0 and slots_left(me, 1) > 3 else -1
    healing-word: 6 if health[ally] == 0 else -1
    sleep: >-
      4 if count(zone[who] == area and health[who] <= 11 and asleep[who] + sleepless[who] == 0
      for who in standing(enemies(me))) >= 2 else -1
    burning-hands: len(victims) if all(asleep[who] == 0 for who in victims) else -1
    shatter: len(victims) if all(asleep[who] == 0 for who in victims) else -1
    cast-shield: 1
