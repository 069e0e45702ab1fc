# `+` joins two bags of symbols.
hackdsl: 1
dice:
  spark: [blank, hit, hit+hit, hit+heat]
  frost: [blank, cold]
vars:
  bag: 3d[spark] + 1d[frost]
  hits: bag.hit
  heat: bag.heat
  cold: bag.cold
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    faces: [hit+hit, blank, hit+heat, blank]
    vars:
      hits: 3
      heat: 1
      cold: 0
