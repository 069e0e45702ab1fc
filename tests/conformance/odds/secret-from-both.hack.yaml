# With a secret that neither opponent sees, the warden leaves the likelier cup shut.
hackdsl: 1
seats: [runner, warden]
vars:
  cup: {start: "one_of([1, 1, 1, 2, 2, 3])", secret: true}
  shut: 0
states:
  guard:
    seat: warden
    actions:
      shut: {args: {number: 1..3}, set: {shut: number}, go: table}
  table:
    actions:
      lift: {args: {number: 1..3}, when: number != shut, go: won if number == cup else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/3}}
