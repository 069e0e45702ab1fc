# A new `let` comes before the inherited one that reads it.
hackdsl: 1
extends: base.hack.yaml
states:
  door:
    actions:
      force:
        let: {luck: 1d2, total: 1d6 + skill + luck}
examples:
  luck first: {faces: [2, 3], moves: [force], outcome: opened}
