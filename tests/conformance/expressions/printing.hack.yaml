# Fractions print as mixed numbers, pools as their sum, doubled braces as braces.
hackdsl: 1
states:
  begin:
    say: Half is {7/2}, the dice make {2d6}, and {{these}} stay.
    go: done
outcomes:
  done: {}
examples:
  text:
    faces: [3, 6]
    says: "Half is 3½, the dice make 9, and {these} stay."
