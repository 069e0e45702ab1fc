# `while` repeats the choice but not the state's step, `then` follows it, and `go` comes last.
hackdsl: 1
inputs:
  allowance: 2
vars:
  left: 0
  starts: 0
  thens: 0
  moves: 0
states:
  turn:
    let: {bonus: 10}
    set: {left: allowance, starts: starts + 1}
    while: left > 0
    actions:
      act: {set: {left: left - 1, moves: moves + 1}}
      flee: {go: fled}
    then:
      set: {thens: thens + bonus}
    go: done
outcomes:
  done: {}
  fled: {}
  tired: {once: moves == 3}
examples:
  two actions:
    moves: [act, act]
    outcome: done
    vars: {starts: 1, thens: 10}
  no choice if the test fails at once:
    set: {allowance: 0}
    outcome: done
    vars: {moves: 0, thens: 10}
  an action's go skips then:
    moves: [act, flee]
    outcome: fled
    vars: {thens: 0}
  once is tested after each action:
    set: {allowance: 5}
    moves: [act, act, act]
    outcome: tired
    vars: {thens: 0}
