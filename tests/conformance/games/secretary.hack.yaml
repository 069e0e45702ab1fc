# The best of n is hired with 1/2 for 3, 11/24 for 4 and 13/30 for 5.
hackdsl: 1
inputs: {n: 4}
vars:
  ranks: {start: "draw(1..n, n)", secret: true}
  seen: 0
states:
  interview:
    cases:
      record: {when: "ranks[seen] == max(ranks[0..seen])", say: The best so far.}
    actions:
      hire: {go: "won if ranks[seen] == n else lost"}
      pass: {when: seen < n - 1, set: {seen: seen + 1}, go: interview}
outcomes:
  won: {win: true}
  lost: {}
examples:
  three: {set: {n: 3}, odds: {won: 1/2}}
  four: {odds: {won: 11/24}}
  five: {set: {n: 5}, odds: {won: 13/30}}
