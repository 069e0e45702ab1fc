# Cards: each card that is drawn goes on one of three piles. A pile is cleared at 11 or more, and
# gains its points if it is exactly 11, or else loses them.
hackdsl: 1
tables:
  piles: {gives: number, rows: {left: 1, middle: 2, right: 3}}
vars:
  height: {each: pile in piles, start: 0}
  card: 1d8
  drawn: 0
  discards: 2
  points: 0
score: points
states:
  table:
    actions:
      stack:
        args: {pile: {options: piles}}
        let: {total: "height[pile] + card"}
        set:
          points: points + (piles(pile) if total == 11 else -piles(pile) if total > 11 else 0)
          height[pile]: total if total < 11 else 0
      discard:
        when: discards > 0
        set: {discards: discards - 1}
    go: deal
  deal:
    set: {card: 1d8, drawn: drawn + 1}
    go: table
outcomes:
  over: {once: drawn == 20}
