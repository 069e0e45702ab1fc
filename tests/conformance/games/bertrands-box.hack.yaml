# Having drawn gold, the other coin is gold 2 times in 3.
hackdsl: 1
vars:
  coins: {start: "one_of([[1, 1], [1, 0], [0, 0]])", secret: true}
  side: {start: 1d2 - 1, secret: true}
states:
  drawn:
    say: You draw {reveal("gold" if coins[side] == 1 else "silver")}.
    actions:
      same: {go: "won if coins[0] == coins[1] else lost"}
      different: {go: "lost if coins[0] == coins[1] else won"}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds:
    odds: {won: 2/3}
    # hint: same wins 2/3
