# Waiting keeps the chance to win too, but best play takes the first move that gets on.
hackdsl: 1
states:
  door:
    actions:
      wait: {}
      left: {go: won if 1d2 == 1 else lost}
      right: {go: won if 1d2 == 1 else lost}
outcomes:
  won: {win: true}
  lost: {}
examples:
  odds:
    odds: {won: 1/2, unending: 0}
    # best move: left
