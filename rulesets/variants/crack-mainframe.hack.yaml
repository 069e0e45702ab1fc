hackdsl: 1
title: Crack, hack, smack, at a mainframe
about: A longer duel, with four moves to choose from, four to find and three strikes.
extends: [crack-fourth-move, crack-three-strikes]  # Each one's changes apply in turn.

inputs:
  steps: 4

examples:
  both variants apply, to a sequence of four:
    set: {test: failure}
    faces: [jack, crack, hack, smack]
    moves: [crack, hack, jack, crack, hack, smack]
    outcome: opened
    vars: {errors: 2, progress: 4}
