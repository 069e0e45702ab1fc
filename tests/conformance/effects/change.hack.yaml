# Changes apply in written order, to the arg called `holder`, and never inside their own changes.
hackdsl: 1
seats: [ada, bo]
functions:
  power: {args: [who], value: 1}
  wrapped: {args: [who], value: power(who)}
  check: {args: [who], value: 1d6}
  noise: 0
effects:
  doubled:
    change:
      power(holder): inherited * 2
  raised:
    change:
      power(holder): inherited + 10 * wrapped(holder)
  lucky:
    change:
      check(holder): max(inherited, check(holder))
  certain:
    change:
      check(holder): 1d4 + 20
  loud:
    change:
      noise: 10 * inherited + loud[holder]
vars:
  early: wrapped(ada)
  results: []
states:
  begin:
    set:
      results: "[wrapped(ada), power(bo), power(gm), power(none), check(ada), noise]"
    go: done
outcomes:
  done: {}
examples:
  nobody holds any:
    faces: [3]
    vars: {results: [1, 1, 1, 1, 3, 0]}
  in order:
    set: {doubled.ada: 1, raised.ada: 1, doubled.bo: 1}
    faces: [3]
    vars: {early: 12, results: [12, 2, 1, 1, 3, 0]}
  a call inside its own change:
    set: {lucky.ada: 1}
    of: results[4]
    mean: 161/36
  a replaced roll is not made:
    set: {lucky.ada: 1, certain.ada: 1}
    faces: [2]
    vars: {results: [1, 1, 1, 1, 22, 0]}
  once for each holder:
    set: {loud: {ada: 3, bo: 7}}
    faces: [3]
    vars: {results: [1, 1, 1, 1, 3, 37]}
