hackdsl: 1
title: Crack, hack, smack, jack
about: A fourth move makes every guess a longer shot.
extends: crack-hack-smack

tables:
  moves:  # The sequence, the test and the hacker's choices all read this table.
    rows:
      jack: You plug a cable straight into the service port.

examples:
  jack can be drawn and played:
    set: {test: failure}
    faces: [jack, hack, jack]
    moves: [jack, hack, jack]
    outcome: opened
    says: service port
  guessing blind:
    set: {test: failure}
    odds: {opened: 1/9}
