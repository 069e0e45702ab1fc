hackdsl: 1
tables:
  party:
    ask: Who?
    gives: {traits: effects}
    rows:
      Ann: {traits: sheild}  # error: unknown-name
      Bob: {traits: shield 1d4}  # error: bad-value
functions:
  armour: {args: [who], value: 10}
steps:
  hit: {args: [who]}
vars:
  total: 0
effects:
  total: {}  # error: duplicate-name
  shield:
    countdown: hit(holder, 3)  # error: wrong-shape
    change:
      armor(holder): inherited  # error: unknown-name
      armour(holder, other): inherited  # error: wrong-args
      hit(holder): inherited  # error: unknown-name
      armour(holder): inherited > 3  # error: wrong-type
  never_held:
    after:
      hit(holder): {set: {totl: 1}}  # error: unknown-name
states:
  begin:
    do: hit(Ann)
    set:
      total: armour(Ann)
      shield: 1  # error: bad-target
    go: done
outcomes:
  done: {}
