# An opponent minimises the same things, in the same order.
hackdsl: 1
extends: ties-by-outcome.hack.yaml
seats: [ada, bo]
states:
  door: {seat: bo, actions: {worst: null}}
examples:
  odds: {odds: {triumph: 1/2, caught: 1/2}}
