hackdsl: 1
title: Heist
about: >-
  Wren works on the vault's terminal, one move a round, while Bram holds off the guards. The
  terminal is a game of its own, and any hacking system can take its place.

# Likeliest to change: the hacking system. Name it here, and say in `is_open` how it is won.
#   keys-and-locks: terminal.outcome in [critical, success, partial]
#   mage-hacking:   terminal.outcome == done
#   slicing:        terminal.outcome == succeeded
# `slicing` has two seats, so also give its `play` `seats: {intruder: wren, defender: gm}`.
subgames:
  terminal: {ruleset: crack-hack-smack, title: The terminal}

functions:
  is_open: terminal.outcome == opened

steps:
  work_on_terminal:
    play: {subgame: terminal, moves: 1}

seats:
  wren: {side: crew}
  bram: {side: crew}

vars:
  guards: {title: Guards, start: 2, range: 0..2}
  health: {title: Health, each: seat, start: 2, range: 0..2}

states:
  crew_turn:
    explain: Each of the crew who is still standing takes one action.
    for: me in crew
    when: health[me] > 0
    seat: me
    actions:
      hack:
        help: Make one move at the terminal. If it has thrown you out, you start again.
        when: me == wren
        do: work_on_terminal
      fight:
        help: Drop a guard. Bram needs 4 or more on 1d6, and Wren needs 5.
        when: guards > 0
        cases:
          hit:
            when: 1d6 >= (4 if me == bram else 5)
            set: {guards: guards - 1}
            say: A guard goes down.
          miss: The guard ducks.
      force:
        help: Attack the door itself. It gives way to 12 on 2d6.
        cases:
          broken: {when: 2d6 == 12, go: inside}
          solid: The door holds.
    go: guards_turn
  guards_turn:
    explain: >-
      Each guard hits on 5 or more on 1d6. They go for Bram while he stands, and then for Wren.
      If there are fewer than two, another then arrives on 3 or more.
    let:
      target: bram if health[bram] > 0 else wren
    set:
      health[target]: health[target] - count((guards)d6 >= 5)
      guards: guards + (1 if 1d6 >= 3 else 0)
    go: crew_turn

outcomes:
  inside:
    explain: The terminal opens the vault, or the door gives way.
    once: is_open
    win: true
    say: The vault swings open, and you pull it shut behind you.
  caught:
    explain: Neither of you has any health left.
    once: sum(health) == 0
    say: The guards drag you both away.

examples:
  Wren opens the terminal while Bram fights:
    set: {terminal.test: failure, terminal.steps: 2, terminal.sequence: "hack, smack"}
    faces: [6, 1, 1]
    moves: [hack, try hack, fight, hack, try smack]
    vars: {terminal.progress: 2, guards: 1}
    outcome: inside
