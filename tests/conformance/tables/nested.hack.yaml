# A text cell may roll another table, and only the row that comes up rolls.
hackdsl: 1
tables:
  guard:
    roll: 1d2
    rows:
      1: "{1d4} rats"
      2: a {roll(mood)} dog
  mood: {roll: 1d2, rows: {1: sleepy, 2: hungry}}
states:
  begin:
    say: You meet {roll(guard)}.
    go: done
outcomes:
  done: {}
examples:
  dog: {faces: [2, 1], says: You meet a sleepy dog.}
  rats: {faces: [1, 3], says: You meet 3 rats.}
