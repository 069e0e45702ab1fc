# The chance of any win counts before the chance of the best outcome.
hackdsl: 1
states:
  door:
    actions:
      gamble: {go: triumph if 1d6 > 1 else lost}
      plod: {go: scraped}
outcomes: {triumph: {win: true}, scraped: {win: true}, lost: {}}
examples:
  odds:
    odds: {win: 1, triumph: 0}
    # goal: triumph has 5/6
    # goal: lost has 1/6
