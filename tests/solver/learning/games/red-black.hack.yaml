# Cards: each red card drawn gains 1, each black one loses 1, and the player may stop at any time.
hackdsl: 1
vars: {red: 26, black: 26}
score: black - red
states:
  deal:
    actions:
      draw:
        when: red + black > 0
        cases:
          gain: {when: 1d(red + black) <= red, set: {red: red - 1}}
          loss: {set: {black: black - 1}}
      stop: {go: stopped}
outcomes: {stopped: {}}
