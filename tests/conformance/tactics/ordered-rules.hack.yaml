# The first rule that fits is played, with its best args; the first of equal args is taken.
hackdsl: 1
vars:
  taken: 0
states:
  choose:
    actions:
      take:
        args: {n: 1..5}
        set: {taken: n}
      locked: {when: taken > 0}
      pass: {}
    go: done
score: taken
tactics:
  skips what is illegal:
    - {action: locked}
    - {action: take, when: n < 5, maximise: n}
    - {action: pass}
  an earlier rule beats a higher key:
    - {action: take, when: n % 2 == 0, minimise: n}
    - {action: take, maximize: 100 * n}
  first of equals:
    - {action: take, when: n >= 3}
  nothing fits:
    - {action: pass, when: taken > 0}
outcomes:
  done: {}
examples:
  illegal: {tactics: skips what is illegal, odds: {score: 4}}
  earlier: {tactics: an earlier rule beats a higher key, odds: {score: 2}}
  equals: {tactics: first of equals, odds: {score: 3}}
  left to best play: {tactics: nothing fits, odds: {score: 5}}
