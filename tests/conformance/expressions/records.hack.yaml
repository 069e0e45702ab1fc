hackdsl: 1
vars:
  result: "{hits: 2, botch: false, dice: [4, 5]}"
  hits: result.hits
  botch: result.botch
  die: result.dice[1]
  flipped: -result.dice[0]
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      hits: 2
      botch: false
      die: 5
      flipped: -4
