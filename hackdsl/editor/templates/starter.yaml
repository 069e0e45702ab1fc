# A small game to make your own.
hackdsl: 1
title: Over the wall
about: Reach the top before the watch hears you.
seats: [climber]

# What the GM sets beforehand.
inputs:
  skill:
    title: Skill
    ask: How well do you climb?
    range: 0..4
    default: 1
  wall:
    title: Wall
    ask: What is the wall like?
    options: target
    default: brick

# `target(wall)` looks up a row, and `roll(slip)` rolls for one.
tables:
  target:
    gives: number
    rows: {ivy: 6, brick: 8, sheer: 10}
  slip:
    roll: 1d6
    rows:
      1-3: Grit patters into the yard.
      4-5: A buckle rings on the stone.
      6: A pigeon bursts from its ledge.

# What changes in play. A var with a range is drawn as a clock.
vars:
  height: {start: 0, range: 0..3}
  noise: {start: 0, range: 0..3}

# Play begins in the first state. A state with actions waits for a
# move. `explain` is your own sentence for the players' handout, and
# for when they ask why.
states:
  climbing:
    explain: Each move rolls 2d6 + skill, and works if that reaches the wall's target.
    actions:
      creep:
        help: Gain 1, or make 1 noise.
        # `let` names a value. The first of the `cases` whose `when`
        # holds is the one that runs.
        let:
          total: 2d6 + skill
        cases:
          holds:
            when: total >= target(wall)
            set:
              height: height + 1
            say: You find a hold.
          slips:
            set:
              noise: noise + 1
            say: "{roll(slip)}"
      leap:
        help: Harder by 1. Gain 2, or make 2 noise.
        let:
          total: 2d6 + skill - 1
        cases:
          holds:
            when: total >= target(wall)
            set:
              height: height + 2
            say: You catch a ledge far above.
          slips:
            set:
              noise: noise + 2
            say: "You land hard. {roll(slip)}"

# The endings, best first. The game ends `once` one of these tests
# holds.
outcomes:
  over:
    explain: Your height reaches 3.
    once: height == 3
    win: true
    say: You drop into the garden unseen.
  caught:
    explain: Your noise reaches 3.
    once: noise == 3
    say: A lantern swings your way.

# Your tests. `faces` scripts the dice, in the order that they are
# rolled.
examples:
  a leap and a step:
    faces: [4, 4, 3, 4]
    moves: [leap, creep]
    outcome: over
  two falls:
    faces: [1, 1, 6, 1, 2, 3]
    moves: [leap, creep]
    outcome: caught
