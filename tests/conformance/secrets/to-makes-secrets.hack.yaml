# What a `to` step rolls or chooses is a secret of those seats.
hackdsl: 1
seats: [ada, bo]
vars: {shown: 0}
states:
  turn:
    actions:
      hide:
        to: ada
        args: {hand: 1..2}
        set: {shown: hand}  # error: leaked-secret
      roll_it:
        to: ada
        set: {shown: 1d6}  # error: leaked-secret
    go: done
outcomes:
  done: {}
