# Inventory: each order has a fixed cost, and unsold stock costs 1 a day for every four.
hackdsl: 1
vars: {stock: 0, day: 0, profit: 0}
score: profit
states:
  morning:
    actions:
      order:
        args: {amount: 0..12}
        when: stock + amount <= 24
        let: {demand: 2d4 - 2}
        set:
          profit: profit - (8 + 2 * amount if amount > 0 else 0) + 6 * min(stock + amount, demand) - floor(max(0, stock + amount - demand) / 4)
          stock: max(0, stock + amount - demand)
          day: day + 1
outcomes:
  closed: {once: day == 40}
