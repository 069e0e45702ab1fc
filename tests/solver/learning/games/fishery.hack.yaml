# Investment: boats cost money to buy and to keep, and overfishing slows the stock's growth.
hackdsl: 1
vars: {fish: {start: 50, range: 0..80}, boats: 1, year: 0, profit: 0}
score: profit
states:
  harbour:
    actions:
      buy:
        when: boats < 6
        set: {boats: boats + 1, profit: profit - 15}
      sail:
        args: {count: 0..6}
        when: count <= boats
        let: {haul: "min(fish, floor(count * fish * (1d3 + 1) / 40))"}
        set: {fish: fish - haul, profit: profit + 3 * haul - 2 * count}
    go: spawn
  spawn:
    set:
      fish: fish + floor(fish * (80 - fish) / 200) + 1d3 - 1
      profit: profit - boats
      year: year + 1
    go: harbour
outcomes:
  retired: {once: year == 30}
