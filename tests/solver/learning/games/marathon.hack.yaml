# A long race against the clock, in which stamina must be paced.
hackdsl: 1
vars: {distance: 0, stamina: {start: 8, range: 0..8}, hour: 0}
states:
  leg:
    actions:
      rest:
        set: {stamina: stamina + 3, hour: hour + 1}
      jog:
        set: {distance: distance + 1d4, hour: hour + 1}
      run:
        when: stamina > 0
        set: {distance: distance + 1d6 + floor(stamina / 2), stamina: stamina - 1, hour: hour + 1}
      sprint:
        when: stamina > 2
        set: {distance: distance + 1d20, stamina: stamina - 3, hour: hour + 1}
outcomes:
  finished: {once: distance >= 275, win: true}
  late: {once: hour == 50}
