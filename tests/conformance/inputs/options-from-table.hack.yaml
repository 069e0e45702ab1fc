hackdsl: 1
inputs:
  make: {options: target, default: plain}
tables:
  target: {gives: number, rows: {cheap: 6, plain: 9}}
states:
  begin:
    go: won if 1d10 >= target(make) else lost
outcomes:
  won: {win: true}
  lost: {}
examples:
  plain: {odds: {won: 1/5}}
  cheap: {set: {make: cheap}, odds: {won: 1/2}}
