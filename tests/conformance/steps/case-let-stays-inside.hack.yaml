hackdsl: 1
states:
  begin:
    cases:
      lucky: {when: 1d6 == 6, let: {prize: 5}}
    go: won if prize > 0 else lost  # error: unknown-name
outcomes:
  won: {win: true}
  lost: {}
