# The length of a comprehension gives away its source, although no item is read.
hackdsl: 1
vars:
  guards: {start: 1d6, secret: true}
states:
  begin:
    say: You see {["a guard" for i in 1..guards]}.  # error: leaked-secret
    go: done
outcomes:
  done: {}
