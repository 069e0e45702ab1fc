hackdsl: 1
title: d20 conditions
about: Conditions, spell slots and concentration, which the heroes' and monsters' abilities share.
extends: d20-core

# A condition's number is the turns that it has left: `poisoned[target]: 3` lasts three of them.
effects:
  prone:
    explain: >-
      Melee attacks on you have advantage. Ranged attacks on you, and your own, have disadvantage.
      You stand up when your turn starts, which takes your move.
    change:
      has_advantage(who, holder): inherited or not creature(who).ranged
      has_disadvantage(who, holder): inherited or creature(who).ranged
      has_disadvantage(holder, target): true
    after:
      start_turn(holder):
        when: not is_helpless(holder)
        set: {"prone[holder]": 0, has_move: false}
  poisoned:
    explain: Your attacks have disadvantage.
    carry: true
    countdown: end_turn(holder)
    change:
      has_disadvantage(holder, target): true
    after:
      short_rest(holder): {set: {"poisoned[holder]": 0}}
  blinded:
    explain: Your attacks have disadvantage, and attacks on you have advantage.
    countdown: end_turn(holder)
    change:
      has_disadvantage(holder, target): true
      has_advantage(who, holder): true
  paralysed:
    explain: You are helpless.
    countdown: end_turn(holder)
    change:
      is_helpless(holder): true
  asleep:
    explain: You are helpless until you take damage.
    countdown: end_turn(holder)
    change:
      is_helpless(holder): true
    after:
      take_damage(holder, amount, type, is_critical):
        when: harm > 0
        set: {"asleep[holder]": 0}
  struggling:
    explain: After each turn, a Constitution save of this number ends your blindness and paralysis.
    after:
      end_turn(holder):
        when: blinded[holder] + paralysed[holder] == 0 or saves(holder, con, struggling[holder])
        set: {"blinded[holder]": 0, "paralysed[holder]": 0, "struggling[holder]": 0}

  first_slots: {title: 1st-level slots, explain: You have this many after a long rest.}
  second_slots: {title: 2nd-level slots, explain: You have this many after a long rest.}
  first_spent:
    title: 1st-level slots spent
    explain: A long rest restores them.
    carry: true
    after:
      long_rest(holder): {set: {"first_spent[holder]": 0}}
  second_spent:
    title: 2nd-level slots spent
    explain: A long rest restores them.
    carry: true
    after:
      long_rest(holder): {set: {"second_spent[holder]": 0}}
  has_cast: {explain: You may spend only one slot in a turn., countdown: end_turn(holder)}
  concentrating:
    explain: >-
      Your spell lasts this many more rounds. It ends if you become helpless, or take damage and
      fail a Constitution save of 10, or of half the damage if that is more.
    carry: true
    countdown: start_turn(holder)
    before:
      start_turn(holder):
        when: concentrating[holder] == 1
        do: end_concentration(holder)
    after:
      take_damage(holder, amount, type, is_critical):
        when: is_helpless(holder) or (harm > 0 and not saves(holder, con, max(10, floor(harm / 2))))
        do: end_concentration(holder)
      short_rest(holder): {do: end_concentration(holder)}

functions:
  slots_left:  # Of this level or higher.
    args: [who, level]
    value: >-
      (first_slots[who] - first_spent[who] if level == 1 else 0)
      + second_slots[who] - second_spent[who]
  can_cast:
    args: [who, level]
    value: has_cast[who] == 0 and slots_left(who, level) > 0

steps:
  spend_slot:
    explain: A spell takes the lowest slot that is high enough.
    args: [who, level]
    let:
      slot: 1 if level == 1 and first_spent[who] < first_slots[who] else 2
    cases:
      first: {when: slot == 1, set: {"first_spent[who]": "first_spent[who] + 1"}}
      second: {set: {"second_spent[who]": "second_spent[who] + 1"}}
  cast:
    args: [who, level]
    do: spend_slot(who, level)
    set: {"has_cast[who]": 1}
  end_concentration:
    args: [who]
    set: {"concentrating[who]": 0}
  blast:
    explain: An area's damage is rolled once. Each creature in it that saves takes half.
    args: [victims, amount, type, ability, difficulty]
    cases:
      each:
        for: victim in victims
        let:
          share: floor(amount / 2) if saves(victim, ability, difficulty) else amount
        do: take_damage(victim, share, type, false)
