# A named step's `let` names are `none` if its `when` failed, even the second time.
hackdsl: 1
steps:
  search: {when: visits == 0, let: {found: 7}}
vars: {visits: 0}
states:
  room:
    do: search
    set: {visits: visits + 1}
    go: room if visits == 1 and found == 7 else won if found == none else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  twice: {outcome: won, vars: {visits: 2}, odds: {won: 1}}
