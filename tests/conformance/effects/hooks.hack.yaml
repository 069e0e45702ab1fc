# `log` records the order in which steps and hooks run.
hackdsl: 1
seats: [ada, bo]
inputs:
  size: 1
vars:
  log: []
steps:
  act:
    args: [who, amount]
    when: amount > 0
    let: {doubled: 2 * amount}
    set: {log: "log + [amount]"}
    go: finished
effects:
  timed:
    countdown: act(holder, _)
    after:
      act(holder, _): {set: {log: "log + [100 + timed[holder]]"}}
  early:
    before:
      act(holder, n): {let: {doubled: 50}, set: {log: "log + [doubled + n]"}}
  echo:
    after:
      act(holder, n): {do: "act(holder, doubled)"}
  watching:
    after:
      act(who, n): {set: {log: "log + [200 + watching[holder]]"}}
  fatal:
    after:
      act(holder, n): {go: stopped}
states:
  begin:
    do: act(ada, size)
    go: skipped
outcomes:
  finished: {}
  stopped: {}
  skipped: {}
examples:
  only the holder's effects:
    set: {early.bo: 1}
    outcome: finished
    vars: {log: [1]}
  before, after and then countdown:
    set: {early.ada: 1, timed.ada: 2}
    vars: {log: [51, 1, 102], timed: {ada: 1, bo: 0}}
  no hooks inside a hook:
    set: {echo.ada: 1, early.ada: 1, timed.ada: 2}
    vars: {log: [51, 1, 102, 2], timed: {ada: 1, bo: 0}}
  once for each holder:
    set: {watching: {ada: 1, bo: 2}}
    vars: {log: [1, 201, 202]}
  a skipped step has no hooks:
    set: {size: 0, early.ada: 1, timed.ada: 2}
    outcome: skipped
    vars: {log: [], timed: {ada: 2, bo: 0}}
  a hook's go comes first:
    set: {fatal.ada: 1}
    outcome: stopped
