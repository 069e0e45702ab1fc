# That the game is not over is evidence too.
hackdsl: 1
extends: blind-guess.hack.yaml
states:
  clue: {go: lost if cup == 1 else table}
examples:
  odds: {odds: {won: 1/3}}
  still playing:
    faces: [2]
    vars: {cup: 2}
    # hint: lift 2 wins 1/2
