# Investment: stake tenths of a purse on bets whose odds are shown first.
hackdsl: 1
vars: {purse: 40, edge: 1d4, round: 0}
states:
  table:
    actions:
      stake:
        args: {tenths: [0, 1, 2, 4, 7]}
        let: {amount: floor(purse * tenths / 10)}
        set:
          purse: purse + (amount if 1d10 <= edge + 3 else -amount)
          edge: 1d4
          round: round + 1
outcomes:
  rich: {once: purse >= 200, win: true}
  poor: {once: round == 25}
