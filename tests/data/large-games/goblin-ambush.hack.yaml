# A real fight that is written without effects or turns, as a benchmark.
# Random play wins about 10.2%, and the tactics `table` about 35.3%. The best play known wins about 58%.
hackdsl: 1
title: Goblin ambush
about: Four level-3 heroes against three bugbears, four goblins and a wolf.
credit: Mechanics from the SRD 5.1 (CC-BY-4.0).

tables:
  feature:
    rows: {second_wind: x, action_surge: x, sneak_attack: x, bless: x, healing_word: x, shield: x, sleep: x, burning_hands: x, pack_tactics: x}
  weapons:
    ask: What attacks exist?
    gives: {hit: number, dice: number, plus: number, ranged: truth, trip_dc: number}
    rows:
      longsword: {hit: 5, dice: 1d8, plus: 5, ranged: false, trip_dc: 0}
      rapier: {hit: 5, dice: 1d8, plus: 3, ranged: false, trip_dc: 0}
      shortbow: {hit: 5, dice: 1d6, plus: 3, ranged: true, trip_dc: 0}
      mace: {hit: 4, dice: 1d6, plus: 2, ranged: false, trip_dc: 0}
      firebolt: {hit: 5, dice: 1d10, plus: 0, ranged: true, trip_dc: 0}
      morningstar: {hit: 4, dice: 2d8, plus: 2, ranged: false, trip_dc: 0}
      scimitar: {hit: 4, dice: 1d6, plus: 2, ranged: false, trip_dc: 0}
      gobbow: {hit: 4, dice: 1d6, plus: 2, ranged: true, trip_dc: 0}
      bite: {hit: 4, dice: 2d4, plus: 2, ranged: false, trip_dc: 11}
  party:
    ask: Who is in the party?
    gives: {hp: number, ac: number, str: number, dex: number, con: number, front: truth, weapon: option, swings: number, slots: number, traits: list}
    rows:
      Fighter: {hp: 28, ac: 18, str: 5, dex: 1, con: 4, front: true, weapon: longsword, swings: 1, slots: 0, traits: [second_wind, action_surge]}
      Rogue: {hp: 21, ac: 15, str: 0, dex: 3, con: 1, front: false, weapon: shortbow, swings: 1, slots: 0, traits: [sneak_attack]}
      Cleric: {hp: 24, ac: 18, str: 2, dex: 0, con: 2, front: true, weapon: mace, swings: 1, slots: 6, traits: [bless, healing_word]}
      Wizard: {hp: 17, ac: 12, str: -1, dex: 2, con: 1, front: false, weapon: firebolt, swings: 1, slots: 6, traits: [shield, sleep, burning_hands]}
  foes:
    ask: What do they face?
    gives: {hp: number, ac: number, str: number, dex: number, con: number, front: truth, weapon: option, swings: number, slots: number, traits: list}
    rows:
      Bugbear: {hp: 27, ac: 16, str: 2, dex: 2, con: 1, front: true, weapon: morningstar, swings: 2, slots: 0, traits: []}
      Bugbear2: {hp: 27, ac: 16, str: 2, dex: 2, con: 1, front: true, weapon: morningstar, swings: 2, slots: 0, traits: []}
      Bugbear3: {hp: 27, ac: 16, str: 2, dex: 2, con: 1, front: true, weapon: morningstar, swings: 2, slots: 0, traits: []}
      Gob1: {hp: 7, ac: 15, str: -1, dex: 2, con: 0, front: true, weapon: scimitar, swings: 1, slots: 0, traits: []}
      Gob2: {hp: 7, ac: 15, str: -1, dex: 2, con: 0, front: true, weapon: scimitar, swings: 1, slots: 0, traits: []}
      Gob3: {hp: 7, ac: 13, str: -1, dex: 2, con: 0, front: false, weapon: gobbow, swings: 1, slots: 0, traits: []}
      Gob4: {hp: 7, ac: 13, str: -1, dex: 2, con: 0, front: false, weapon: gobbow, swings: 1, slots: 0, traits: []}
      Wolf: {hp: 11, ac: 13, str: 1, dex: 2, con: 1, front: true, weapon: bite, swings: 1, slots: 0, traits: [pack_tactics]}

seats:
  heroes: {each: party}

functions:
  stat: {args: [who], value: party(who) if who in party else foes(who)}
  has: {args: [who, trait], value: trait in stat(who).traits}
  up:
    args: [band]
    value: "[w for w in band if hp[w] > 0]"
  line:
    args: [band]
    value: "[w for w in band if hp[w] > 0 and stat(w).front]"
  enemies: {args: [who], value: foes if who in party else party}
  friends: {args: [who], value: party if who in party else foes}
  reach:
    args: [who]
    value: up(enemies(who)) if weapons(stat(who).weapon).ranged or len(line(enemies(who))) == 0 else line(enemies(who))
  flanked:
    args: [who]
    value: any(w != who and asleep[w] == 0 for w in line(friends(who)))
  blessing: {args: [who], value: 1d4 if bless_left > 0 and who in blessed else 0}
  check:
    args: [adv, dis]
    value: 2d20kh1 if adv and not dis else 2d20kl1 if dis and not adv else 1d20
  deaths: count(fails[w] >= 3 for w in party)
  spent: sum(party(w).slots - slots[w] for w in party)

vars:
  hp: {each: who in party + foes, start: stat(who).hp, range: 0..stat(who).hp}
  slots: {each: who in party, start: party(who).slots, range: 0..party(who).slots}
  wind: {each: who in party, start: "has(who, second_wind)"}
  surge: {each: who in party, start: "has(who, action_surge)"}
  fails: {each: who in party, start: 0, range: 0..3}
  saves: {each: who in party, start: 0, range: 0..3}
  prone: {each: who in party + foes, start: false}
  asleep: {each: who in party + foes, start: 0, range: 0..10}
  shielded: {each: who in party + foes, start: false}
  blessed: {start: []}
  blesser: {start: none}
  bless_left: {start: 0, range: 0..10}
  round: {start: 1, range: 0..30}
  turn: {start: 0, show: false}
  acts: {start: 0, range: 0..2}
  pool: {start: 0, show: false}
  bonus: false
  cast: {start: false, show: false}
  order:
    start: reverse(sort_by(1d20 + stat(who).dex for who in party + foes))

steps:
  spend:
    args: [me]
    set:
      slots[me]: slots[me] - 1
      cast: true
  death_save:
    args: [who]
    let: {r: 1d20}
    cases:
      twenty:
        when: r == 20
        set: {"hp[who]": 1, "fails[who]": 0, "saves[who]": 0}
      pass: {when: r >= 10, set: {"saves[who]": "saves[who] + 1"}}
      fail: {set: {"fails[who]": "fails[who] + (2 if r == 1 else 1)"}}
  hurt:
    args: [who, n]
    set:
      hp[who]: hp[who] - n
      asleep[who]: 0
    cases:
      concentration:
        when: who == blesser and bless_left > 0 and (hp[who] == 0 or 1d20 + stat(who).con + blessing(who) < max(10, floor(n / 2)))
        set: {bless_left: 0}
        say: "{who} loses Bless."
  swing:
    args: [by, target]
    let:
      w: stat(by).weapon
      melee: not weapons(w).ranged
      adv: asleep[target] > 0 or (prone[target] and melee) or (has(by, pack_tactics) and flanked(by))
      die: check(adv, prone[target] and not melee)
      total: die + weapons(w).hit + blessing(by)
      ac: stat(target).ac + (5 if shielded[target] else 0)
      crit: die == 20 or (asleep[target] > 0 and melee)
    cases:
      miss:
        when: die == 1 or (die < 20 and total < ac)
        say: "{by} misses {target}."
      shield:
        when: die < 20 and has(target, shield) and not shielded[target] and slots[target] > 0 and total < ac + 5
        pick: reaction
      hit:
        do: land(by, target, crit, adv)
  land:
    args: [by, target, crit, adv]
    let:
      arm: stat(by).weapon
      sneak: has(by, sneak_attack) and (adv or (stat(target).front and flanked(by)))
      n: weapons(arm).dice + weapons(arm).plus + (weapons(arm).dice if crit else 0) + ((4d6 if crit else 2d6) if sneak else 0)
    do: hurt(target, n)
    say: "{by} hits {target} for {n}."
    cases:
      trip:
        when: weapons(arm).trip_dc > 0 and hp[target] > 0 and 1d20 + stat(target).str + blessing(target) < weapons(arm).trip_dc
        set:
          prone[target]: true
        say: "{target} is knocked prone."

lists:
  reaction:
    ask: Cast Shield?
    chooser: target
    items:
      cast-shield:
        set:
          slots[target]: slots[target] - 1
          shielded[target]: true
        say: "{target} casts Shield."
      take-it:
        do: land(by, target, crit, adv)

states:
  begin_turn:
    let: {me: "order[turn]"}
    set:
      shielded[me]: false
      asleep[me]: asleep[me] - 1
      bless_left: bless_left - (1 if me == blesser else 0)
      acts: 1
      bonus: true
      cast: false
    cases:
      dying:
        when: me in party and hp[me] == 0 and fails[me] < 3 and saves[me] < 3
        do: death_save(me)
        go: act if hp[me] > 0 else end_turn
      out: {when: "hp[me] == 0 or asleep[me] > 0", go: end_turn}
      stand:
        set:
          prone[me]: false
    go: act
  act:
    let: {me: "order[turn]"}
    seat: me if me in party else gm
    actions:
      attack:
        args:
          target: {options: reach(me)}
        when: acts > 0
        set: {acts: acts - 1}
        cases:
          swings:
            for: i in 1..stat(me).swings
            do: swing(me, target)
      second-wind:
        when: me in party and bonus and wind[me] and hp[me] < stat(me).hp
        set:
          bonus: false
          wind[me]: false
          hp[me]: hp[me] + 1d10 + 3
      action-surge:
        when: me in party and acts == 0 and surge[me]
        set:
          surge[me]: false
          acts: 1
      bless:
        args:
          on: {some_of: up(party), count: "min(3, len(up(party)))"}
        when: has(me, bless) and acts > 0 and not cast and slots[me] > 0 and bless_left == 0
        do: spend(me)
        set: {acts: acts - 1, blessed: on, blesser: me, bless_left: 10}
      healing-word:
        args:
          on: {options: party}
        when: has(me, healing_word) and bonus and not cast and slots[me] > 0 and fails[on] < 3 and hp[on] < party(on).hp
        do: spend(me)
        set:
          bonus: false
          hp[on]: hp[on] + 1d4 + 3
          fails[on]: 0
          saves[on]: 0
      sleep:
        args:
          zone: [front, back]
        when: has(me, sleep) and acts > 0 and slots[me] > 0
        do: spend(me)
        set: {acts: acts - 1, pool: 5d8}
        cases:
          each:
            for: w in sort_by(hp[x] for x in up(enemies(me)))
            when: stat(w).front == (zone == front) and asleep[w] == 0 and hp[w] <= pool
            set:
              pool: pool - hp[w]
              asleep[w]: 10
            say: "{w} falls asleep."
      burning-hands:
        args:
          on: {some_of: line(enemies(me)), count: 1..3}
        when: has(me, burning_hands) and acts > 0 and slots[me] > 0
        let: {fire: 3d6}
        do: spend(me)
        set: {acts: acts - 1}
        cases:
          each:
            for: w in on
            do: hurt(w, floor(fire / 2) if asleep[w] == 0 and 1d20 + stat(w).dex >= 13 else fire)
      done:
        when: acts == 0
        go: end_turn
    go: act if me in party and hp[me] > 0 else end_turn
  end_turn:
    set:
      pool: 0
      round: round + (1 if turn == len(order) - 1 else 0)
      turn: (turn + 1) % len(order)
    go: begin_turn

outcomes:
  victory: {once: len(up(foes)) == 0, win: true}
  wipe: {once: len(up(party)) == 0}

tactics:
  table:
    attack: 1 + 1 / (hp[target] + (50 if asleep[target] > 0 else 0)) if me in party else none
    second-wind: 5 if hp[me] <= 14 else -1
    action-surge: 5
    bless: 4 if round == 1 else -1
    healing-word: 6 if hp[on] == 0 else -1
    sleep: 4 if round == 1 and zone == front else -1
    burning-hands: 3 + len(on) / 10 if len(on) >= 2 and all(asleep[w] == 0 for w in on) else -1
    done: 0
