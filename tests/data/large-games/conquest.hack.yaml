# With --set A=400 --set D=450 the attacker wins 68.87%.
hackdsl: 1
seats: [att, dfn]
inputs: {A: 5, D: 5}
vars: {x: A, y: D, k: 0}
states:
  s:
    seat: att
    actions:
      attack:
        args:
          n:
            range: 1..min(3, x)
        set: {k: n}
        go: u
  u:
    seat: dfn
    actions:
      defend:
        args:
          n:
            range: 1..min(2, y)
        let:
          p: reverse(sort((k)d6))
          q: reverse(sort((n)d6))
          m: min(k, n)
          w: count(p[i] > q[i] for i in 0..m - 1)
        set: {x: x - m + w, y: y - w}
        go: s
outcomes: {taken: {once: y == 0, win: true}, held: {once: x == 0}}
