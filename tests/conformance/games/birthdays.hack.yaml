# Among 23 people, two share a birthday 50.73% of the time.
hackdsl: 1
vars: {people: 0}
states:
  arrive:
    set: {people: people + 1}
    go: won if 1d365 < people else lost if people == 23 else arrive
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 50.73%}}
