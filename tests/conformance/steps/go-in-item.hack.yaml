hackdsl: 1
lists:
  cost: {chooser: player, items: {quit: {go: lost}, pay: You pay.}}
states:
  begin: {pick: cost, go: won}
outcomes:
  won: {win: true}
  lost: {}
examples:
  quit: {moves: [quit], outcome: lost}
  pay: {moves: [pay], says: You pay., outcome: won}
