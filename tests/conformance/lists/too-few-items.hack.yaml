# A pick takes what there is, and none if nothing is on offer.
hackdsl: 1
inputs: {stocked: true}
lists:
  shelf: {chooser: player, count: 3, items: {tin: {when: stocked, go: won}}}
states:
  begin: {pick: shelf, go: lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  one: {odds: {won: 1}}
  none: {set: {stocked: false}, outcome: lost}
