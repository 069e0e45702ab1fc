# Investment: trees cost cash now, and pay every season after.
hackdsl: 1
vars: {cash: {start: 10, range: 0..250}, trees: 0, season: 0}
score: cash
states:
  tend:
    actions:
      plant:
        when: cash >= 10 and trees < 12
        set: {cash: cash - 10, trees: trees + 1}
      fell:
        when: trees > 0
        set: {cash: cash + 4, trees: trees - 1}
      wait: {}
    go: harvest
  harvest:
    set: {cash: cash + 1 + trees * (1d3 - 1), season: season + 1}
    go: tend
outcomes:
  retired: {once: season == 30}
