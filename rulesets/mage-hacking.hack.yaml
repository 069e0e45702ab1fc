hackdsl: 1
title: Mage hacking
about: Break into computers, write code and beat alarms, with pools of ten-sided dice.
credit: >-
  Mechanics from "The Technological World" in Mage: The Ascension, 20th Anniversary Edition
  (Onyx Path Publishing). The wording is our own.

# What you are likeliest to change, and the file in parts/ that holds it. Your own variant needs
# only to extend mage-hacking, wherever the rule stands.
#   difficulty, hours, admin   the usual system, job and sysadmin    mage-system
#   system_difficulty          what exploits and backdoors do        mage-system
#   inside_pool                the dice rolled inside                mage-intrusion
#   chase                      what comes of being noticed           mage-intrusion
#   pool_roll                  successes and botches                 mage-dice

extends:
  - mage-intrusion       # The scenes `active`, which is the default, and `static`.
  - mage-computer-work   # Writing software, alarms, upgrades and any other job.

scenes:
  hack_back:
    title: The sysadmin hacks back
    about: >-
      A sysadmin who won a chase with five successes may break into the hacker's own machine. It is
      the same game with the two pools swapped, and the sysadmin in the hacker's seat.
    like: active
    inputs:
      attacker:
        title: Attacker's dice
        ask: How many dice has the sysadmin, who now hacks?
        range: 0..30
        default: 6
      defender:
        title: Defender's dice
        ask: How many dice has the hacker, defending?
        range: 0..30
        default: 6
      attacker_backdoor:
        title: Attacker's backdoor
        ask: Has the sysadmin a backdoor of their own?
        default: false
      admin: null
      hurried: null
      backdoor: null
    functions:
      hacking_pool: attacker
      firewall_pool: attacker
      admin: defender
      backdoor: attacker_backdoor
    vars:
      # A backdoor into the hacker's machine must not open the sysadmin's.
      backdoor_left: {carry: null}
    states:
      arrive:
        explain: >-
          You are the sysadmin, and now the attacker. Roll the attacker's dice wherever these rules
          name traits. The defender rolls in the sysadmin's place.

  web:
    title: Hacking from inside the Digital Web
    about: >-
      Walk into the system as an icon, and conjure the tools that you need. It plays like any
      break-in, but here one bad roll can shatter you.
    like: active
    inputs:
      astral:
        title: In astral form
        ask: Is the hacker there in astral form?
        default: false
      holistic:
        title: There in body
        ask: Is the hacker there in body, so that harm is real?
        default: false
    functions:
      acting:
        title: Astral form
        explain: An astral hacker rolls the best of Wits, Perception and Intelligence.
        args: [trait]
        value: max(wits, perception, intelligence) if astral else trait
      hacking_pool: acting(intelligence) + computer
      firewall_pool: acting(wits if hurried else intelligence) + computer
      conjuring_pool: acting(wits) + computer
    vars:
      conjured: {start: false, show: false}
      window:  # Items add their dice to the window, past its usual limit.
        range: 0..max_window + (conjuring_pool if conjured else 0)
    states:
      arrive:
        cases:
          in_two_forms:
            when: astral and holistic
            refuse: A hacker is in the Web in astral form or in body, not both.
      at_keyboard:
        explain: >-
          Make moves while there is time for them. A sweep starts a chase, and so does a botched
          widening. So does a failed planting, if the system is sensitive or you are on edge.
        actions:
          work:
            help: Half an hour on the job. Here a failure or a botch is icon death.
            explain: "{inherited} A failure or a botch is icon death."
            cases:
              fatal: {when: successes == 0, go: icon_death}
          conjure:
            help: Once, in no time, roll Wits + Computer for items that add dice. Ends widening.
            when: not conjured
            set: {conjured: true, inside: true}
            go: conjuring
          plant:
            help: Half an hour to plant a backdoor for next time. A botch is icon death.
            explain: "{inherited} A botch is icon death."
            cases:
              fatal: {when: botch, go: icon_death}
      conjuring:
        title: Conjuring
        explain: >-
          Each success is an item. Each one that the GM finds true to the sector's theme adds a die
          to your window, even past its limit.
        do: test("Conjuring", conjuring_pool, inside_difficulty)
        cases:
          fatal: {when: botch, go: icon_death}
          empty_handed: {when: failure, go: at_keyboard}
        seat: gm
        actions:
          allow:
            help: Each success is an item. How many of them fit the sector's theme?
            args:
              items: {range: 0..successes, default: successes}
            set:
              window: window + items
        go: at_keyboard
    outcomes:
      icon_death:
        explain: You botch inside, or fail at the work. If you came in body, the harm is real.
        say: Your icon shatters into static.
        cases:
          in_body:
            when: holistic
            say: You came here in the flesh, and the harm is real.

  roll: {}  # Named only to put the two scenes above before it.

# In `faces`, a wider gap separates one roll from the next.
examples:
  the firewall opens a window of three dice, and they finish the job:
    faces: [7, 7, 7, 2, 2, 2,  7, 7, 7,  2, 2, 2,  7, 7, 6]
    moves: [work, work, work]
    vars: {hour: 4.5}
    outcome: done
  a botch starts a chase, which the hacker only just wins:
    faces: [7, 2, 2, 2, 2, 2,  1,  6, 6, 2, 2, 2, 2,  6, 2, 2, 2, 2, 2]
    moves: [work]
    vars: {on_edge: true}
  plant a backdoor and leave:
    faces: [7, 2, 2, 2, 2, 2,  8]
    moves: [plant, leave]
    outcome: withdrew
  next time it is quicker and easier:
    after: plant a backdoor and leave
    says: [The firewall takes 2., at difficulty 5]
  best play:
    odds: {win: 56.44%}
