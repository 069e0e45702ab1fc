hackdsl: 1
title: Crack, hack, smack
about: Guess a terminal's secret sequence of moves. One slip is a warning, and two lock you out.
credit: >-
  The mechanics are from "Hacking Lockpicking to Unlock Hacking", Prismatic Wasteland, after Errant
  by Ava Islam and Telecanter's lockpicking.

# What you are likeliest to change:
#   steps            how long the sequence is
#   moves            the moves that it is made of
#   errors_to_lock   how many wrong moves lock the terminal
#   rolled_test      the opening test, to suit your own game's dice

seats: [hacker]

inputs:
  steps:
    title: Moves in the sequence
    ask: How many moves long is the sequence?
    range: 1..30
    default: 3
  test:
    title: Intelligence test
    ask: How did the Intelligence test go? Choose roll to have it rolled here.
    options: [roll, critical_success, full_success, partial_success, failure, critical_failure]
    default: roll
  modifier:
    title: Intelligence modifier
    ask: What is the hacker's Intelligence modifier?
    range: -10..10
    default: 0
  target:
    title: Target of the test
    ask: What number must the test reach?
    range: 0..30
    default: 10

tables:
  moves:
    title: What you can try
    rows:
      crack: You throw a million passwords at it.
      hack: You slip in a few lines of clever code.
      smack: You thump the casing.

functions:
  errors_to_lock: 2
  rolled_test:  # House rule: the source leaves the dice to you.
    title: The test
    explain: >-
      Roll 1d20 + your modifier. Reaching the target is a partial success, and beating it by 5 is a
      full one. A natural 20 or 1 is critical.
    let:
      die: 1d20
      margin: die + modifier - target
    value: >-
      "critical_success" if die == 20 else
      "critical_failure" if die == 1 else
      "full_success" if margin >= 5 else
      "partial_success" if margin >= 0 else
      "failure"
  # House rule: every sequence in which no move follows itself is equally likely.
  next_move: one_of(moves - [last_move])
  # House rule: each wrong move is as likely to be the one revealed.
  wrong_move: one_of(moves - [to_come[0]])
  # A longer sequence is drawn a move at a time, which keeps its odds quick.
  is_short: steps <= 5

# House rule: whatever has a `carry` is the same when the hacker comes back.
vars:
  # The GM may set this, before play or during it: sequence=crack,hack,smack
  sequence: {title: Sequence, start: moves - moves, secret: true}
  to_come: {title: Still to come, start: sequence, secret: true, carry: to_come}
  last_move: {title: Last right move, start: none, carry: last_move}
  progress: {title: Progress, start: 0, range: 0..steps, carry: progress}
  errors: {title: Errors, start: 0, range: 0..errors_to_lock, carry: errors}
  # Book-keeping.
  as_drawn: {start: sequence, secret: true, show: false}
  entered: {start: "[]", secret: true, show: false, carry: entered}
  tested: {start: false, show: false, carry: reveal(tested)}
  guessing: {start: false, show: false}
  length: {start: steps, secret: true, show: false, carry: steps}

states:
  arrive:
    cases:
      wrong_length:
        when: len(sequence) not in [0, steps]
        refuse: The sequence must have {steps} moves. Change it, or set `steps` to match.
      repeats:
        when: any(sequence[i - 1] == sequence[i] for i in 1..len(sequence) - 1)
        refuse: No move in the sequence may follow itself.
      already_open:
        when: progress == steps
        go: opened
      already_locked:
        when: errors == errors_to_lock
        go: locked
      back_again:  # House rule: coming back earns no second test.
        when: tested
        say: Everything is just as you left it.
        go: choose
    go: size_up

  size_up:
    explain: Before your first move, make a test to see what you can tell.
    let:
      result: rolled_test if test == roll else test
    do: draw_next
    set: {tested: true}
    cases:
      critical_success:
        explain: On a critical success, it opens at once.
        when: result == critical_success
        set: {progress: steps}
        say: One look is all you need.
        go: opened
      full_success:
        explain: On a full success, you learn the first move. You must still make it.
        when: result == full_success
        say: You have seen one like this before. The first move is {reveal(to_come[0])}.
      partial_success:
        explain: On a partial success, you learn one move that is not the first.
        when: result == partial_success
        say: You are sure of just one thing. The first move is not {reveal(wrong_move)}.
      failure:
        explain: On a failure, you learn nothing.
        when: result == failure
        say: You have never seen one like this. You will have to guess.
      critical_failure:
        explain: On a critical failure, it locks at once.
        set: {errors: errors_to_lock}
        say: Your very first touch is the wrong one.
        go: locked
    go: choose

  choose:
    explain: Guess the GM's secret sequence one move at a time, until it opens or locks.
    do: draw_rest
    set: {guessing: true}
    actions:
      try:
        help: Name the next move of the sequence. No move follows itself.
        explain: A right move takes you one step on. A wrong one is an error, and you stay put.
        args:
          move: {options: moves}
        do: [take_ruling, follow_progress, warn_of_ruling]
        say: "{moves(move)}"
        cases:
          right:  # House rule: an error stays, even after a right move.
            when: move == to_come[0]
            set:
              to_come: to_come - [move]
              entered: entered + [move]
              last_move: move
              progress: progress + 1
            say: It works.
            cases:
              last:
                when: progress == steps
                go: opened
              more:
                do: draw_next
          wrong:  # House rule: a wrong move keeps the progress so far.
            set:
              errors: errors + 1
            cases:
              last:
                when: errors == errors_to_lock
                go: locked
              warning: An error flashes up in red. That was not the move.
      leave:
        help: Stop here. You can come back later.
        do: [take_ruling, follow_progress]
        go: left
    go: choose

outcomes:
  opened:
    explain: You finish the sequence, or make a critical success on the test.
    once: guessing and progress == steps
    win: true
    say: The screen clears, and a friendly prompt appears. You're in.
  left:
    explain: You stop. If you come back, everything is as you left it.
    say: You step away and leave the cursor blinking.
  locked:
    explain: You make too many errors, or a critical failure on the test.
    once: guessing and errors == errors_to_lock
    say: The screen freezes on a padlock. This terminal is done with you.

# Book-keeping, which a house rule should not need to touch.
steps:
  draw_next:  # Draws the move that is due, unless it is known already.
    when: len(to_come) == 0
    set:
      to_come: "[next_move]"
  draw_rest:  # Draws the whole of a short sequence, for the GM to see.
    when: is_short
    let:
      played: last_move
    do: draw_ahead
    set:
      last_move: played
      sequence: entered + to_come
      as_drawn: sequence
  draw_ahead:  # `next_move` reads `last_move`, which is put back before anyone can look.
    for: place in progress + len(to_come) + 1..steps
    set:
      last_move: reveal(to_come[len(to_come) - 1])
      to_come: to_come + [next_move]
  take_ruling:  # Follows the GM, who has changed `sequence` in play.
    when: sequence != as_drawn and len(sequence) == steps
    set:
      to_come: "[sequence[place] for place in progress..steps - 1]"
      as_drawn: sequence
  follow_progress:  # Follows the GM, who has changed `progress`.
    when: len(sequence) == steps and len(to_come) != steps - progress
    set:
      to_come: "[sequence[place] for place in progress..steps - 1]"
      entered: "[sequence[place] for place in 0..progress - 1]"
      last_move: reveal(entered[progress - 1]) if progress > 0 else none
  warn_of_ruling:
    when: len(sequence) not in [0, steps]
    to: gm
    say: Your new sequence is not used, because it must have {steps} moves.

# `faces` gives the d20 if the test is rolled, then each move as it is drawn.
examples:
  a full success reveals the first move:
    faces: [15, crack, hack, smack]
    moves: [crack, hack, smack]
    says: The first move is crack.
    outcome: opened
  one slip is a warning, and the second locks:
    set: {test: failure, sequence: "crack, hack, smack"}
    moves: [hack, crack, smack]
    outcome: locked
  the hacker may leave:
    set: {test: failure, sequence: "crack, hack, smack"}
    moves: [crack, leave]
    outcome: left
  and come back to finish:
    after: the hacker may leave
    moves: [hack, smack]
    outcome: opened
  best play:
    odds: {win: 119/240}
