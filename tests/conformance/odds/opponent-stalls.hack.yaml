# An opponent who can only lose or stall, stalls.
hackdsl: 1
seats: [ada, bo]
states:
  turn:
    seat: bo
    actions: {resign: {go: won}, stall: {}}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 0, unending: 1}}
