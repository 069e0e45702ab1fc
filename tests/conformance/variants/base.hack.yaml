# The ruleset that the variants beside it change.
hackdsl: 1
inputs:
  skill: {range: 0..5, default: 2}
tables:
  prize: {gives: number, rows: {1-4: 10, 5+: 20}}
vars: {loot: 0}
states:
  door:
    actions:
      force:
        let: {total: 1d6 + skill}
        set: {loot: prize(total)}
        cases:
          clean: {when: total >= 7, go: opened}
          rough: {when: total >= 5, go: forced}
        go: jammed
      leave: {go: jammed}
outcomes: {opened: {win: true}, forced: {win: true}, jammed: {}}
examples:
  odds: {odds: {opened: 1/3, forced: 1/3, jammed: 1/3}}
