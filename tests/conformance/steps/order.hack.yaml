# A step runs in a fixed order, however it is written. Each part logs a digit.
hackdsl: 1
lists:
  extra: {chooser: all, items: {one: {set: {log: log * 10 + 3}}}}
steps:
  note: {set: {log: log * 10 + 1}}
vars: {log: 0}
states:
  begin:
    go: won if log == 1234 else lost
    cases:
      last: {set: {log: log * 10 + 4}}
    pick: extra
    say: From {before} to {log}.
    set: {log: log * 10 + 2}
    do: note
    let: {before: log}
outcomes:
  won: {win: true}
  lost: {}
examples:
  order: {outcome: won, says: From 0 to 12., odds: {won: 1}}
