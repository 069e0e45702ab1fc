# Inventory: buy and sell grain as its price drifts about a mean.
hackdsl: 1
vars: {price: {start: 10, range: 4..16}, sacks: 0, week: 0, profit: 0}
score: profit
states:
  market:
    actions:
      buy:
        args: {count: 1..3}
        when: sacks + count <= 10
        set: {sacks: sacks + count, profit: profit - count * (price + 1)}
      sell:
        args: {count: 1..3}
        when: count <= sacks
        set: {sacks: sacks - count, profit: profit + count * price}
      wait: {}
    go: drift
  drift:
    set:
      price: price + 1d5 - 3 + (1 if price < 8 else -1 if price > 12 else 0)
      week: week + 1
    go: market
outcomes:
  closed: {once: week == 52}
