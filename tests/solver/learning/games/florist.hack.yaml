# Inventory: flowers arrive a day after they are ordered and last two days. Weekends are busy.
hackdsl: 1
vars: {fresh: 0, old: 0, day: 0, profit: 0}
score: profit
states:
  morning:
    actions:
      order:
        args: {amount: 0..10}
        let: {demand: 1d4 - 1 + (1d6 if day % 7 >= 5 else 0)}
        set:
          profit: profit + 7 * min(fresh + old, demand) - 3 * amount - (2 if amount > 0 else 0)
          old: max(0, fresh - max(0, demand - old))
          fresh: amount
          day: day + 1
outcomes:
  closed: {once: day == 28}
