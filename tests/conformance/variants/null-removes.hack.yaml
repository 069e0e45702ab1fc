hackdsl: 1
extends: base.hack.yaml
states:
  door: {actions: {leave: null, force: {cases: {clean: null}}}}
examples:
  odds: {odds: {opened: 0, forced: 2/3}}
  no leaving: {moves: [leave], refused: true}
