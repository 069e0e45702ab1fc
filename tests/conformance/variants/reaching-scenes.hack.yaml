# With no `scenes` of its own, it changes `guards` and `gate` where they stand, and adds `cell` there.
hackdsl: 1
extends: reaching-base.hack.yaml
inputs: {guards: 5}
states:
  gate: {cases: {swarmed: {when: guards > 4, go: cell}}}
  cell: {say: Bars., go: out}
examples:
  the new default counts: {says: Bars, outcome: out}
  the raid still starts at the gate: {set: {guards: 1}, outcome: in_safe}
  the other scene is untouched: {scene: stroll, outcome: home}
