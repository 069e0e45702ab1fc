# With no `default`, the GM's choice is an even draw.
hackdsl: 1
states:
  ruling:
    seat: gm
    actions: {allow: {go: won}, deny: {go: lost}, stall: {go: lost}}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/3}}
