# Pig to 2 points: whoever first rolls more than 1 wins, so p = 5/6 + (1 − p)/6.
# To 10 points, Neller and Presser give the first player 70.94%.
hackdsl: 1
seats: [ada, bo]
inputs: {goal: 2}
vars: {me: ada, pot: 0, score: {each: seat, start: 0}}
steps:
  pass: {set: {pot: 0, me: bo if me == ada else ada}}
states:
  turn:
    seat: me
    actions:
      roll:
        let: {die: 1d6}
        set: {pot: pot + die}
        cases:
          bust: {when: die == 1, do: pass}
          home: {when: "score[me] + pot >= goal", go: won if me == ada else lost}
      hold:
        when: pot > 0
        set: {"score[me]": "score[me] + pot"}
        cases:
          always: {do: pass}
    go: turn
outcomes:
  won: {win: true}
  lost: {}
examples:
  to two: {odds: {won: 6/7}}
  to ten: {set: {goal: 10}, odds: {won: 70.94%}}
