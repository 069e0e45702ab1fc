# Against the odds, bold stakes are best (Dubins and Savage). From 1 to 5 at p = 1/3,
# f(1) = p f(2), f(2) = p f(4), f(4) = p + q f(3), f(3) = p + q f(1), so f(1) = 5/77.
hackdsl: 1
vars: {coins: 1}
states:
  table:
    actions:
      stake:
        args: {bet: 1..coins}
        set:
          coins: coins + (bet if 1d3 == 1 else -bet)
    go: won if coins >= 5 else lost if coins == 0 else table
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 5/77}}
