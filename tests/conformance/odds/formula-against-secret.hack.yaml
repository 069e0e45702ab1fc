# From 1 and 2 come 1, 2 and 3, but no 4: with a clue, 3 of the 4 secrets.
hackdsl: 1
vars:
  lock: {start: 1d4, secret: true}
states:
  puzzle:
    say: It is {reveal(lock)}.
    actions:
      answer: {args: {value: {formula: "[1, 2]"}}, go: won if value == lock else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 3/4}}
