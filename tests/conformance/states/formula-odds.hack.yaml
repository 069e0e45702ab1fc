# Two d3 make 2 unless they show 3 and 3: 1+1, 2 alone, or 3−1.
hackdsl: 1
states:
  puzzle:
    let: {keys: 2d3}
    actions:
      answer:
        args:
          value: {formula: keys}
        go: won if value == 2 else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 8/9}}
