hackdsl: 1
states:
  choose:
    seat: one
    let: {one: gm if 1d2 == 1 else player}
    actions:
      take:
        args: {n: 1..5}
    go: done
tactics:
  faulty:
    - {when: true}  # error: missing-word
    - {action: tkae}  # error: unknown-name
    - {action: take, minimise: n, maximise: n}  # error: bad-value
    - {action: take, when: 1d6 > 3}  # error: misplaced-roll
  empty: []  # error: missing-value
gm_tactics:
  - {action: take, minimise: n > 2}  # error: wrong-type
outcomes:
  done: {}
