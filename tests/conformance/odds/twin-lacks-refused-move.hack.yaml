# Both states offer red and blue alone.
hackdsl: 1
vars:
  wired: {start: 1d2, secret: true}
  tools: 0
states:
  begin: {go: live if wired == 1 else dud}
  live: {actions: {red: {go: lost}, blue: {go: won}, probe: {cases: {bare: {when: tools == 0, refuse: No tools.}}}}}
  dud: {actions: {red: {go: won}, blue: {go: lost}}}
outcomes:
  won: {win: true}
  lost: {}
examples:
  start: {odds: {win: 1/2}}
