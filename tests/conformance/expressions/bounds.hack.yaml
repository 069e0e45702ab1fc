hackdsl: 1
vars:
  least: min(3, 1, 2)
  most: max(3, 7/2, 2)
  least_item: min([4, 2, 9])
  most_item: max(2..5)
  low: clamp(-1, 0, 6)
  middle: clamp(3, 0, 6)
  high: clamp(9, 0, 6)
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      least: 1
      most: 7/2
      least_item: 2
      most_item: 5
      low: 0
      middle: 3
      high: 6
