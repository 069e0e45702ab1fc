# Between equal chances to win, the order of the outcomes decides, losses too.
hackdsl: 1
states:
  door:
    actions:
      worst: {go: scraped if 1d2 == 1 else caught}
      better: {go: triumph if 1d2 == 1 else caught}
      best: {go: triumph if 1d2 == 1 else fled}
outcomes: {triumph: {win: true}, scraped: {win: true}, fled: {}, caught: {}}
examples:
  odds: {odds: {triumph: 1/2, fled: 1/2}}
