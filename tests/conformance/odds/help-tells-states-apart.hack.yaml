# The help lines differ, and they are in the player's view.
hackdsl: 1
vars:
  wired: {start: 1d2, secret: true}
states:
  begin: {go: live if wired == 1 else dud}
  live: {actions: {red: {help: It hums., go: lost}, blue: {go: won}}}
  dud: {actions: {red: {help: It is cold., go: won}, blue: {go: lost}}}
outcomes:
  won: {win: true}
  lost: {}
examples:
  start:
    odds: {win: 1}
