# Two different items of three include a given one 2 times in 3.
hackdsl: 1
lists:
  loot: {chooser: random, count: 2, items: {gem: {go: won}, rag: A rag., tin: A tin.}}
states:
  begin: {pick: loot, go: lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  scripted: {faces: [tin, rag], says: [A tin., A rag.], outcome: lost}
  odds: {odds: {won: 2/3}}
