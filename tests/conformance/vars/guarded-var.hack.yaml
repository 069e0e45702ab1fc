# A test narrows the options of a var, a list item or a call, as it does those of a `let`.
hackdsl: 1
tables:
  party: {ask: Who?, gives: number, rows: {Ann: 3}}
  foes: {ask: What?, gives: number, rows: {Orc: 3}}
seats:
  heroes: {each: party}
vars:
  me: one_of(party + foes)
  order: party + foes
  luck: {each: who in party, start: 0}
functions:
  first: order[0]
states:
  by_var:
    seat: me if me in party else gm
    actions:
      wait: {go: by_item}
  by_item:
    seat: order[0] if order[0] in party else gm
    actions:
      wait: {go: by_when}
  by_when:
    when: first in party
    seat: first
    actions:
      wait:
        cases:
          foe: {when: me in foes}
          hero:
            set:
              luck[me]: 1
    go: done
outcomes:
  done: {}
examples:
  a hero:
    faces: [Ann]
    moves: [wait, wait, wait]
    vars: {luck: {Ann: 1}}
  a foe:
    faces: [Orc]
    moves: [wait, wait, wait]
    vars: {luck: {Ann: 0}}
