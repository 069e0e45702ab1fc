# A view holds the vars when the seat is asked, so a change that is undone tells nothing.
hackdsl: 1
extends: blind-guess.hack.yaml
vars: {lamp: false}
states:
  clue:
    cases:
      lit: {when: cup == 1, set: {lamp: true}}
    go: dark
  dark: {set: {lamp: false}, go: table}
examples:
  under one:
    faces: [1]
    vars: {lamp: false}
  under two:
    faces: [2]
    vars: {lamp: false}
    # player cannot tell from: under one
  odds: {odds: {won: 1/3}}
