# An ally cannot use what only the other has seen.
hackdsl: 1
seats: {ada: {side: crew}, bo: {side: crew}}
vars:
  cup: {start: 1d3, secret: [ada]}
states:
  table:
    seat: bo
    actions:
      lift: {args: {number: 1..3}, go: won if number == cup else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/3}}
