# Setting a secret fixes the truth, and not what a hint believes.
hackdsl: 1
vars:
  cup: {start: "one_of([1, 1, 2])", secret: true}
states:
  table:
    actions:
      lift:
        args: {number: 1..2}
        go: won if number == cup else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  by set:
    set: {cup: 2}
    vars: {cup: 2}
    # best move: lift 1
    # hint: lift 2 wins 1/3
  by faces:
    faces: [2]
    vars: {cup: 2}
    # hint: lift 1 wins 2/3
    # player cannot tell from: by set
