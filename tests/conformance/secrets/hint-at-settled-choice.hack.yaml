# The two states look alike, so the hint must be the same in both.
hackdsl: 1
vars:
  wired: {start: 1d2, secret: true}
states:
  begin: {go: live if wired == 1 else dud}
  live: {actions: {open: {go: lost}, kick: {go: lost}}}
  dud: {actions: {open: {go: won}, kick: {go: won}}}
outcomes:
  won: {win: true}
  lost: {}
examples:
  live:
    faces: [1]
    vars: {wired: 1}
    # hint: open wins 1/2
