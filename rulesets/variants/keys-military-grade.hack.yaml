hackdsl: 1
title: Keys and locks, military grade
about: A fifth protection level, for systems that only a well-prepared crew should try.
extends: keys-and-locks

tables:
  lock_bonus:  # The `protection` input offers every row of this table.
    rows: {military: 65}

lists:
  cost:  # A cost that the GM can pick only at the new level.
    items:
      hunted:
        when: protection == military
        help: A strike team is on its way.
        say: Far away, a strike team is handed your address.

examples:
  the lock is 1d20 + 65, and a near miss gets you hunted:
    set: {protection: military}
    faces: [14, 9, 8, 1]
    moves: [9*8+1, hunted]
    outcome: partial
    vars: {lock: 79}
    says: strike team
  lesser systems send no strike team:
    faces: [14, 6, 5, 1]
    moves: [6*5+1, hunted]
    refused: true
