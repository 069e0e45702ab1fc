hackdsl: 1
extends: base.hack.yaml
scenes:
  whole: {}
  no tools: {states: {door: {actions: {force: null}}}}
examples:
  whole: {odds: {win: 2/3}}
  no tools: {scene: no tools, odds: {win: 0}}
