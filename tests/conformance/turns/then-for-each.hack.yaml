# `then` runs for each item that `when` does not skip, and `once` is tested after it.
hackdsl: 1
seats: [ada, bo, cy]
vars:
  ended: {each: seat, start: 0}
  is_stopped: false
states:
  round:
    for: me in seats
    when: me != bo
    seat: me
    actions:
      wait: {}
      stop: {set: {is_stopped: true}}
    then:
      set:
        ended[me]: ended[me] + 1
      cases:
        early: {when: is_stopped, go: stopped}
outcomes:
  over: {once: "ended[ada] == 2"}
  stopped: {}
examples:
  a round and a turn:
    moves: [wait, wait, wait]
    outcome: over
    vars: {ended: {ada: 2, bo: 0, cy: 1}}
  a go in then leaves the loop:
    moves: [stop]
    outcome: stopped
    vars: {ended: {ada: 1, bo: 0, cy: 0}}
