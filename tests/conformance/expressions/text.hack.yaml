hackdsl: 1
vars:
  word: ("lock" + 'pick')
  length: len(word)
  same: word == "lockpick"
  other: word != "Lockpick"
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      word: lockpick
      length: 8
      same: true
      other: true
