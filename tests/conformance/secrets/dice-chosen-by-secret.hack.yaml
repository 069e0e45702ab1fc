# Dice are hidden when their number depends on a secret, however that is written.
hackdsl: 1
tables:
  bite: {gives: number, rows: {1: 1d6, 2: 2d6}}
vars:
  ice: {start: 1d2, secret: true}
states:
  begin:
    actions:
      plain: {let: {hurt: (ice)d6}, go: done}
      by-if: {let: {hurt: 2d6 if ice == 2 else 1d6}, go: done}
      by-table: {let: {hurt: bite(ice)}, go: done}
      by-loop:
        let:
          hurt: sum([1d6 for i in 1..ice])
        go: done
outcomes:
  done: {}
examples:
  plain:
    faces: [2]
    moves: [plain]
    # player never sees: 2d6
  by if:
    faces: [2]
    moves: [by-if]
    # player never sees: 2d6
  by table:
    faces: [2]
    moves: [by-table]
    # player never sees: 2d6
  by loop:
    faces: [2]
    moves: [by-loop]
    # player never sees: 1d6
