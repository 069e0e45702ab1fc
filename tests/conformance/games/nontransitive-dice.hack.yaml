# Efron's dice: whichever is taken, another beats it 2 times in 3.
hackdsl: 1
seats: [ada, bo]
tables:
  die:
    gives: list
    rows: {red: [4, 4, 4, 4, 0, 0], blue: [3], green: [6, 6, 2, 2, 2, 2], gold: [5, 1]}
vars: {hers: {start: red, options: die}}
states:
  first:
    actions:
      take: {args: {it: {options: die}}, set: {hers: it}, go: second}
  second:
    seat: bo
    actions:
      take:
        args: {it: {options: "die - [hers]"}}
        go: won if one_of(die(hers)) > one_of(die(it)) else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/3}}
