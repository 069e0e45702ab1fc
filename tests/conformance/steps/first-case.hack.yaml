# Only the first case that holds runs, and later guards roll nothing.
hackdsl: 1
states:
  begin:
    cases:
      first: {when: 1d2 == 1, go: early}
      second: {when: 1d2 == 1, go: late}
      otherwise: Neither.
    go: never
outcomes: {early: {win: true}, late: {}, never: {}}
examples:
  first: {faces: [1], outcome: early}
  plain text: {faces: [2, 2], says: Neither., outcome: never}
  odds: {odds: {early: 1/2, late: 1/4, never: 1/4}}
