hackdsl: 1
title: The password terminal
about: >-
  One of the words in the memory dump is the password. Each wrong guess tells you its likeness:
  how many of its letters are right, and in the right place.
credit: Likeness clues follow the mechanics of the terminals in Fallout 3, by Bethesda Game Studios.

# Likeliest to change: the words in the `dump`, and the number of `attempts`.

seats: [hacker]

inputs:
  attempts:
    title: Guesses
    ask: How many guesses before the terminal locks?
    range: 1..5
    default: 3

functions:
  # Any words will do, if they are all the same length.
  dump: >-
    ["crane", "crate", "crave", "craze", "grace", "grate", "grave", "graze",
     "brace", "brave", "trace", "trade", "slate", "stave", "place", "plane"]
  likeness:
    args: [word, other]
    value: count(word[n] == other[n] for n in 0..len(word) - 1)

vars:
  password:
    start: one_of(dump)
    secret: true
  guesses_left: attempts

states:
  prompt:
    explain: The GM draws the password from the dump in secret. Guess one word at a time.
    say: Among the garbage on the screen, some words stand out.
    actions:
      guess:
        help: Try a word from the dump.
        explain: If it is wrong, you learn how many of its letters are in the right place.
        args:
          word: {options: dump}
        set:
          guesses_left: guesses_left - 1
        cases:
          right:
            when: word == password
            go: granted
          last:
            when: guesses_left <= 0
            go: locked
          wrong: "Denied. Likeness: {reveal(likeness(word, password))} of {len(word)}."

outcomes:
  granted:
    explain: You guess the password.
    win: true
    say: Welcome back, Director. You have 4,112 unread messages.
  locked:
    explain: Your last guess is wrong.
    say: The terminal locks. The password was {reveal(password)}.

examples:
  likeness counts letters in place:
    faces: [grave]
    moves: [guess crate, guess plane, guess grave]
    says: ["Likeness: 3 of 5", "Likeness: 2 of 5"]
    outcome: granted
  three wrong guesses:
    faces: [trade]
    moves: [crane, grace, brave]
    says: The password was trade
    outcome: locked
  only words from the dump:
    moves: [guess swordfish]
    refused: true
  best play:
    odds: {granted: 11/16, locked: 5/16}
