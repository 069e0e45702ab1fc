hackdsl: 1
title: d20 turns
about: The rest before a fight, initiative, what anyone may do in a turn, and how a fight ends.
extends: d20-core

inputs:
  targeting:
    title: Foes attack
    ask: Whom do the foes attack, when nobody plays the GM?
    options: [anyone, weakest, strongest, dying]
    default: anyone
  shared_initiative:
    title: Shared initiative
    ask: Do like foes share one roll for initiative?
    default: false
  rest:
    title: Rest
    ask: Does the party rest before this fight?
    options: [no_rest, short, long]
    default: no_rest

vars:
  initiative: {each: who in party + foes, start: 0, show: false}
  order: {title: Initiative, start: party + foes}

functions:
  first_alike:  # Foes are alike if these three figures are.
    args: [who]
    value: >-
      [other for other in foes if foes(other).health == foes(who).health
      and foes(other).armour == foes(who).armour and foes(other).aim == foes(who).aim][0]

states:
  resting:
    explain: A long rest gives all that a short one does.
    for: me in party
    when: rest != no_rest and is_alive(me)
    seat: me
    do: short_rest(me)
    set: {is_done: false}
    cases:
      overnight: {when: rest == long, do: long_rest(me)}
    while: not is_done and hit_dice[me] > 0 and health[me] < party(me).health
    actions:
      recover:
        help: Spend a hit die to heal.
        do: heal(me, party(me).hit_die)
        set:
          hit_dice[me]: hit_dice[me] - 1
      ready: {help: Keep your other hit dice., set: {is_done: true}}
    go: rolling
  rolling:
    title: Initiative
    explain: Everyone rolls 1d20 + initiative. The highest goes first, and heroes win ties.
    for: who in party + foes
    set:
      initiative[who]: >-
        initiative[first_alike(who)]
        if shared_initiative and who in foes and first_alike(who) != who
        else 1d20 + creature(who).initiative
    go: ordering
  ordering:
    explain: The order holds for the whole fight.
    set: {order: "sort_by(-initiative[who] for who in party + foes)"}
    go: turn
  turn:
    explain: >-
      On your turn you have an action, a bonus action and a move, and between turns one reaction.
      A foe's turn ends with its action.
    for: me in order
    when: is_alive(me)
    seat: me if me in party else gm
    do: start_turn(me)
    while: not is_done and not is_helpless(me) and (me in party or actions_left + attacks_left > 0)
    actions:
      attack:
        help: One action gives all your attacks. A melee attack moves you to the near zone.
        args:
          target: {options: targets(me)}
        when: actions_left + attacks_left > 0
        do: [spend_attack(me), "attack(me, target)"]
      retreat:
        help: Move behind an ally, to the far zone. One enemy may react with a melee attack.
        when: has_move and zone[me] == near and near_count(allies(me)) > 1
        do: provoke(me)
        set: {"zone[me]": far, has_move: false}
      done:
        help: End your turn.
        when: actions_left + attacks_left == 0
        set: {is_done: true}
    then:
      do: end_turn(me)

outcomes:
  victory:
    explain: No foe is left. Heroes who are down but alive come round with 1 health.
    once: all(health[who] == 0 for who in foes)
    win: true
    cases:
      come_round: {for: who in party, when: "health[who] == 0", do: "heal(who, 1)"}
  defeat:
    explain: Every hero is down.
    once: all(health[who] == 0 for who in party)

gm_tactics:
  attack: >-
    (0 if targeting == dying else -1000) if health[target] == 0 else
    -1 if targeting == anyone else
    -1 / health[target] if targeting == strongest else -health[target]

tactics:
  steady:
    attack: 1 + 1 / (health[target] + (50 if is_helpless(target) else 0))
    done: 0
    recover: 1 if health[me] <= party(me).health * 3 / 4 else -1
    ready: 0
