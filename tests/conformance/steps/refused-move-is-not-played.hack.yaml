# Best play cannot take a move that the rules refuse.
hackdsl: 1
states:
  door:
    actions:
      cheat: {refuse: No cheating., go: won}
      try: {go: won if 1d4 == 1 else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/4}}
