hackdsl: 1
scenes:
  raid:
    inputs: {guards: 2}
    states:
      gate: {go: in_safe if guards < 3 else out}
    outcomes: {in_safe: {win: true}, out: {}}
  stroll:
    states:
      park: {go: home}
    outcomes: {home: {}}
examples:
  few guards: {outcome: in_safe}
