# `97-00` ends at 100.
hackdsl: 1
tables:
  fate: {roll: d%, gives: option, rows: {01-96: lost, 97-00: won}}
states:
  begin: {go: roll(fate)}
outcomes:
  won: {win: true}
  lost: {}
examples:
  hundred: {faces: [100], outcome: won}
  odds: {odds: {won: 1/25}}
