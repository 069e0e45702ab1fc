hackdsl: 1
inputs:
  skill: 2
  alert: false
  hours: {range: 0..2, step: 1/2, default: 1, ask: How long?}
  make: {options: [cheap, very fine], default: cheap}
vars:
  total: skill + hours + (10 if alert else 0) + (100 if make == "very fine" else 0)
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  defaults: {vars: {total: 3}}
  all set: {set: {skill: 4, alert: true, hours: 1.5, make: very fine}, vars: {total: 115.5}}
  past the range: {set: {hours: 2.5}, refused: true}
  between steps: {set: {hours: 1/4}, refused: true}
  whole steps otherwise: {set: {skill: 1/2}, refused: true}
  no such option: {set: {make: gold}, refused: true}
  not a truth: {set: {alert: 3}, refused: true}
