# A GM's hidden choice counts as an even draw that the player has not seen.
hackdsl: 1
vars:
  cup: {start: 1, secret: true}
states:
  hide:
    seat: gm
    actions:
      put: {to: gm, args: {number: 1..3}, set: {cup: number}, go: table}
  table:
    actions:
      lift: {args: {number: 1..3}, go: won if number == cup else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/3}}
