# In an `all` list, each guard is read when its turn comes.
hackdsl: 1
lists:
  chain:
    chooser: all
    items:
      spark: {when: 1d2 == 1, set: {lit: true}}
      blast: {when: lit, go: won}
vars: {lit: false}
states:
  begin: {pick: chain, go: lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/2}}
