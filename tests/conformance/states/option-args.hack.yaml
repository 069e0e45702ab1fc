# Options may be written, computed, or a table's rows.
hackdsl: 1
tables:
  tool: {gives: number, rows: {pick: 1, drill: 2}}
vars: {score: 0}
states:
  door:
    actions:
      work:
        args:
          hand: [left, right]
          using: {options: tool}
          hours: {options: "[n * 10 for n in 1..3]"}
        set:
          score: hours + tool(using) + (100 if hand == left else 0)
    go: done
outcomes:
  done: {}
examples:
  all three: {moves: [work left drill 30], vars: {score: 132}}
  args alone: {moves: [RIGHT pick 10], vars: {score: 11}}
  not on offer: {moves: [work left drill 15], refused: true}
