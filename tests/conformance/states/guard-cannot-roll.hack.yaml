hackdsl: 1
states:
  door:
    actions:
      open:
        when: 1d6 > 3  # error: misplaced-roll
      wait: {}
    go: done
outcomes:
  done: {}
