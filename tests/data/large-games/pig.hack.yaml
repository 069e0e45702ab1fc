hackdsl: 1
title: Pig
about: Roll as often as you dare. Holding banks the turn's points, and a 1 loses them.
seats: [first, second]

inputs:
  target: {default: 100, range: 1..200}

vars:
  banked: {each: seat, start: 0}
  pot: 0
  me: first

states:
  turn:
    seat: me
    actions:
      roll:
        let: {face: 1d6}
        cases:
          bust: {when: face == 1, go: handover}
          safe:
            set: {pot: pot + face}
        go: turn if banked[me] + pot < target else won if me == first else lost
      hold:
        set:
          banked[me]: banked[me] + pot
        go: handover
  handover:
    set:
      pot: 0
      me: second if me == first else first
    go: turn

outcomes:
  won: {win: true}
  lost: {}

scenes:
  rivals: {}
  habit:
    about: The second seat always holds at 10, so that only the first has choices.
    states:
      turn:
        actions:
          roll: {when: me == first or pot < 10}
          hold: {when: me == first or pot >= 10}
