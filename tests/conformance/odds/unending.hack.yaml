# Endless play is reported as `unending`.
hackdsl: 1
states:
  begin: {go: won if 1d4 == 1 else maze}
  maze:
    actions: {wander: {}}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds: {odds: {won: 1/4, lost: 0, unending: 3/4}}
