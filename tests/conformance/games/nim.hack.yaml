# The first player wins unless the heaps cancel in binary (Bouton).
hackdsl: 1
seats: [ada, bo]
vars: {me: ada, heaps: [1, 2, 3]}
states:
  turn:
    seat: me
    actions:
      take:
        args: {heap: 0..2, stones: 1..4}
        when: stones <= heaps[heap]
        set:
          heaps[heap]: heaps[heap] - stones
          me: bo if me == ada else ada
    go: turn if sum(heaps) > 0 else won if me == bo else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  balanced: {odds: {won: 0}}
  unbalanced:
    set: {heaps: [1, 2, 4]}
    odds: {won: 1}
    # best move: take 2 1
