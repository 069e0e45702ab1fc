# Text is indexed like a list.
hackdsl: 1
vars:
  word: ("crane")
  first: word[0]
  shared: count(word[n] == "crate"[n] for n in 0..4)
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      first: c
      shared: 4
