# `to` names the only seats that see a step's move, dice and text.
hackdsl: 1
seats: [ada, bo, cy]
states:
  turn:
    actions:
      whisper:
        to: [ada, bo]
        say: The number is {1d9999}.
      mutter: {to: [ada, bo]}
    go: done
outcomes:
  done: {}
examples:
  muttered: {moves: [mutter], outcome: done}
  whispered:
    faces: [4321]
    moves: [whisper]
    # bo sees: whisper
    # bo sees: The number is 4321
    # gm sees: The number is 4321
    # cy never sees: 4321
    # cy cannot tell from: muttered
