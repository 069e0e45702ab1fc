# The GM picks. With nobody playing the GM, the `default` is taken.
hackdsl: 1
lists:
  fate: {ask: What happens?, default: doom, items: {mercy: {go: won}, doom: {go: lost}}}
states:
  begin: {pick: fate, go: lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  asked:
    moves: [mercy]
    outcome: won
  odds: {odds: {lost: 1}}
