hackdsl: 1
title: d20 core rules
about: Attacks, saves, zones, damage, dying and rests, with no abilities or conditions.
extends: d20-rosters

# An effect may `change` any function here, and run `before` or `after` any step.

vars:
  # What is left of the current turn.
  actions_left: {title: Actions, start: 0}
  attacks_left: {start: 0, show: false}
  has_bonus_action: {title: Bonus action, start: false}
  has_move: {start: false, show: false}
  is_done: {start: true, show: false}

effects:
  reacted: {explain: You have no reaction until your next turn., countdown: start_turn(holder)}
  death_passes: {title: Death saves passed, explain: At three you are stable.}
  death_fails: {title: Death saves failed, explain: At three you are dead., carry: true}

functions:
  is_alive:
    args: [who]
    value: health[who] > 0 or (who in party and death_fails[who] < 3)
  is_helpless:
    explain: >-
      The helpless cannot act, and fail Strength and Dexterity saves. Attacks on them have
      advantage, and melee hits on them are critical.
    args: [who]
    value: health[who] == 0
  in_melee:
    args: [band]
    value: "[who for who in band if zone[who] == near and health[who] > 0]"
  near_count:
    args: [band]
    value: count(zone[who] == near and health[who] > 0 for who in band)
  targets:
    explain: Melee attacks cannot reach the far zone while an enemy stands in the near zone.
    args: [who]
    let:
      reaches_far: creature(who).ranged or near_count(enemies(who)) == 0
    value: >-
      [other for other in enemies(who) if (reaches_far or zone[other] == near) and is_alive(other)]
  is_flanked:  # An ally of the attacker is beside the target.
    args: [who, target]
    value: >-
      zone[target] == near
      and any(ally != who and zone[ally] == near and not is_helpless(ally) for ally in allies(who))
  has_advantage: {args: [who, target], value: is_helpless(target)}
  has_disadvantage:
    explain: A ranged attack from the near zone has disadvantage while an enemy stands there.
    args: [who, target]
    value: creature(who).ranged and zone[who] == near and near_count(enemies(who)) > 0
  edge:  # 1 for advantage, -1 for disadvantage, and 0 for both or neither.
    args: [who, target]
    value: (1 if has_advantage(who, target) else 0) - (1 if has_disadvantage(who, target) else 0)
  attack_die:
    title: Attack
    explain: Roll 1d20. With advantage take the higher of two, and with disadvantage the lower.
    args: [who, target]
    let: {net: "edge(who, target)"}
    value: 2d20kh1 if net > 0 else 2d20kl1 if net < 0 else 1d20
  attack_bonus: {args: [who], value: creature(who).aim}
  armour_class: {args: [who], value: creature(who).armour}
  damage_roll:
    title: Damage
    explain: A critical hit rolls its damage dice twice.
    args: [who, target, is_critical]
    value: creature(who).damage + (dice_in(creature(who).damage) if is_critical else 0)
  damage_taken:
    explain: Immunity stops damage of its type. Resistance halves it, and vulnerability doubles it.
    args: [who, amount, type]
    value: >-
      0 if amount < 0 or type in creature(who).immune else
      (floor(amount / 2) if type in creature(who).resists else amount)
      * (2 if type in creature(who).vulnerable else 1)
  save_bonus:
    args: [who, ability]
    value: >-
      creature(who).str_save if ability == str else creature(who).dex_save if ability == dex else
      creature(who).con_save if ability == con else creature(who).wis_save if ability == wis else 0
  saves:
    title: Saving throw
    explain: A save passes if 1d20 + its bonus reaches the difficulty.
    args: [who, ability, difficulty]
    value: >-
      not ((ability == str or ability == dex) and is_helpless(who))
      and 1d20 + save_bonus(who, ability) >= difficulty

steps:
  start_turn:
    args: [who]
    set: {actions_left: 1, has_bonus_action: true, has_move: true, is_done: false}
    cases:
      dying: {when: "health[who] == 0 and death_passes[who] < 3", do: death_save(who)}
  end_turn:
    args: [who]
    set: {actions_left: 0, attacks_left: 0, has_bonus_action: false, has_move: false, is_done: true}
  spend_attack:
    args: [who]
    set:
      actions_left: actions_left - (1 if attacks_left == 0 else 0)
      attacks_left: max(0, (creature(who).attacks if attacks_left == 0 else attacks_left) - 1)
    cases:
      closing:
        when: zone[who] == far and not creature(who).ranged
        set: {"zone[who]": near, has_move: false}
  provoke:
    args: [who]
    let:
      able: >-
        [other for other in in_melee(enemies(who))
        if reacted[other] == 0 and not creature(other).ranged and not is_helpless(other)]
    cases:
      opportunity:
        when: len(able) > 0
        do: attack(able[0], who)
        set:
          reacted[able[0]]: 1
  attack:
    args: [who, target]
    let: {die: "attack_die(who, target)"}
    do: resolve_attack(who, target, die, die + attack_bonus(who))
  resolve_attack:
    explain: An attack hits if it reaches the armour class. A 1 misses, and a 20 is a critical hit.
    args: [who, target, die, total]
    cases:
      miss:
        when: die == 1 or (die < 20 and total < armour_class(target))
        say: "{who} misses {target}."
      hit:
        let:
          is_critical: die == 20 or (is_helpless(target) and not creature(who).ranged)
        do: hit(who, target, damage_roll(who, target, is_critical), is_critical)
  hit:
    args: [who, target, amount, is_critical]
    do: take_damage(target, amount, creature(who).damage_type, is_critical)
  take_damage:
    explain: >-
      A foe dies at 0 health, and a hero starts dying. Damage to the dying is a failed death save,
      or two if critical. Damage left over that equals a hero's full health kills outright.
    args: [who, amount, type, is_critical]
    let:
      harm: damage_taken(who, amount, type)
      excess: harm - health[who]
    set:
      health[who]: health[who] - harm
    say: "{who} takes {harm} {type} damage."
    cases:
      killed:
        when: who in party and excess >= party(who).health
        set:
          death_fails[who]: 3
      already_dying:
        when: who in party and harm > 0 and excess == harm
        set:
          death_passes[who]: death_passes[who] % 3  # The stable start dying again.
          death_fails[who]: min(3, death_fails[who] + (2 if is_critical else 1))
  heal:
    args: [who, amount]
    when: is_alive(who) and amount > 0
    set:
      health[who]: health[who] + amount
      death_passes[who]: 0
      death_fails[who]: 0
  death_save:
    title: Death save
    explain: The dying roll 1d20 each turn, and pass on 10. A 1 fails twice, and a 20 heals 1.
    args: [who]
    let: {die: 1d20}
    cases:
      revived: {when: die == 20, do: "heal(who, 1)", say: "{who} gets back up."}
      passed:
        when: die > 1 and die + save_bonus(who, death) >= 10
        set:
          death_passes[who]: death_passes[who] + 1
          death_fails[who]: 0 if death_passes[who] == 3 else death_fails[who]
      failed:
        set:
          death_fails[who]: min(3, death_fails[who] + (2 if die == 1 else 1))
  short_rest: {args: [who]}
  long_rest:
    explain: A long rest restores all health, and half of your hit dice.
    args: [who]
    do: heal(who, party(who).health)
    set:
      hit_dice[who]: hit_dice[who] + max(1, floor(party(who).level / 2))
