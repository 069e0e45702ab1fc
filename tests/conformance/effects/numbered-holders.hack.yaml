hackdsl: 1
functions:
  cost: {args: [lane], value: 1}
steps:
  cross: {args: [lane]}
effects:
  muddy:
    each: holder in 1..3
    start: holder - 1
    countdown: cross(holder)
    change:
      cost(holder): inherited + muddy[holder]
vars:
  costs: []
states:
  begin:
    do: [cross(3), cross(9)]
    set:
      costs: "[cost(lane) for lane in 1..4]"
    go: done
outcomes:
  done: {}
examples:
  lanes:
    vars: {costs: [1, 2, 2, 1]}
