# A default fills a missing arg, and does not tie a player's hands.
hackdsl: 1
states:
  bet:
    actions:
      stake:
        args:
          coins: {range: 1..3, default: 2}
        say: You stake {coins}.
        go: won if 1d4 <= coins else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  left out: {moves: [stake], says: You stake 2.}
  odds: {odds: {won: 3/4}}
