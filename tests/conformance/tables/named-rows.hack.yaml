# With no `roll`, named rows are equally likely. A bare name lists the rows.
hackdsl: 1
tables:
  prize: {title: Prizes, gives: number, rows: {cup: 1, ring: 5, crown: 9}}
states:
  begin:
    say: There are {len(prize)}, worth {sum(prize(it) for it in prize)}.
    go: won if roll(prize) > 1 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  rows: {says: "There are 3, worth 15."}
  odds: {odds: {won: 2/3}}
