# Two states with the same legal moves look alike.
hackdsl: 1
states:
  toss: {to: gm, go: heads if 1d2 == 1 else tails}
  heads:
    actions: {left: {go: won}, right: {go: lost}}
  tails:
    actions: {left: {go: lost}, right: {go: won}}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/2}}
