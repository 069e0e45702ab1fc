hackdsl: 1
title: Mage hacking with Willpower to spend on the rolls you choose
about: A point of Willpower, spent before any roll, buys one sure success and rules out a botch.
extends: mage-hacking

scenes:
  active:
    inputs:
      willpower:
        title: Willpower
        ask: How many points of Willpower may be spent?
        range: 0..10
        default: 1
    vars:
      willpower_left: {title: Willpower left, start: willpower}
      focused: {title: Focused, start: false}
    steps:
      test:  # Every roll of the hacker's passes through here.
        let:
          result: pool_roll(dice, target, false, focused)
        set: {focused: false}
    states:
      # The firewall and a chase are rolled unasked, so each gains a choice beforehand.
      arrive:
        explain: Before the firewall, choose whether to spend Willpower.
        actions:
          roll: {help: Roll without Willpower.}
          focus:
            help: Spend Willpower. Your next roll gains a success and cannot botch.
            when: willpower_left > 0 and not focused
            set: {willpower_left: willpower_left - 1, focused: true}
      at_keyboard:
        actions:
          focus:
            help: Spend Willpower. Your next roll gains a success and cannot botch.
            when: willpower_left > 0 and not focused
            set: {willpower_left: willpower_left - 1, focused: true}
      spotted:
        explain: Before each roll of a chase, choose whether to spend Willpower.
        actions:
          roll: {help: Roll without Willpower.}
          focus:
            help: Spend Willpower. Your next roll gains a success and cannot botch.
            when: willpower_left > 0 and not focused
            set: {willpower_left: willpower_left - 1, focused: true}
      chase:
        explain: "{inherited}"
        cases:
          tie: {explain: "{inherited}", go: spotted}

examples:
  Willpower turns a botch at the firewall into a window:
    faces: [1, 1, 2, 2, 2, 2]
    moves: [focus]
    vars: {window: 1, willpower_left: 0, focused: false}
  it can be kept for the work, and helps one roll only:
    faces: [7, 7, 2, 2, 2, 2,  7, 2,  7, 2]
    moves: [roll, focus, work, work]
    vars: {progress: 3, willpower_left: 0}
  it can win a chase after a tie:
    set: {intelligence: 1, computer: 0, admin: 1}
    faces: [7,  1,  2, 2,  2, 2]
    moves: [roll, work, roll, focus]
    vars: {on_edge: true}
  one point to a roll:
    set: {willpower: 2}
    faces: [7, 7, 2, 2, 2, 2]
    moves: [roll, focus, focus]
    refused: true
  a spent point is gone:
    faces: [7, 7, 2, 2, 2, 2]
    moves: [focus, focus]
    refused: true
