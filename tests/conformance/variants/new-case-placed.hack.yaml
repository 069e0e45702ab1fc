# A new entry goes just before the next inherited one that the variant names.
hackdsl: 1
extends: base.hack.yaml
states:
  door:
    actions:
      force:
        cases:
          snap: {when: total % 2 == 0, go: jammed}
          rough: {}
examples:
  odds: {odds: {opened: 1/3, forced: 1/6}}
