# Several named steps run in order, and their `let` names stay visible.
hackdsl: 1
steps:
  add:
    args: [n]
    let: {gain: n + 1d6}
    set: {total: total + gain}
  double: {set: {total: total * 2}}
vars: {total: 0}
states:
  begin:
    do: [add(10), double]
    say: Gained {gain}.
    go: done
outcomes:
  done: {}
examples:
  both: {faces: [3], says: Gained 13., vars: {total: 26}}
