# Range rows take over just the numbers that they cover.
hackdsl: 1
extends: base.hack.yaml
tables:
  prize: {rows: {4-5: 15}}
examples:
  below: {faces: [1], moves: [force], vars: {loot: 10}}
  low end: {faces: [2], moves: [force], vars: {loot: 15}}
  high end: {faces: [3], moves: [force], vars: {loot: 15}}
  above: {faces: [4], moves: [force], vars: {loot: 20}}
