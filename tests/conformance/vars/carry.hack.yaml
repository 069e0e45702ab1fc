# The last value goes to an input or a var of the next encounter. `none` carries nothing.
hackdsl: 1
inputs: {bonus: 5}
vars:
  visits: {start: 0, carry: visits}
  earned: {start: none, carry: bonus}
  had: bonus
states:
  visit:
    set: {visits: visits + 1}
    actions:
      earn: {set: {earned: bonus + 1}}
      idle: {}
    go: done
outcomes:
  done: {}
examples:
  earning: {moves: [earn], outcome: done}
  idling: {moves: [idle], outcome: done}
  after earning: {after: earning, vars: {had: 6, visits: 2}}
  after idling: {after: idling, vars: {had: 5, visits: 2}}
