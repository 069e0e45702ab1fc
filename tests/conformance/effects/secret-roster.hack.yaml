# A public effect would show what a secret roster holds.
hackdsl: 1
tables:
  foes:
    ask: What?
    secret: true
    gives: {traits: effects}
    rows:
      Orc: {traits: tough}  # error: leaked-secret
      Imp: {traits: sly}
effects:
  tough: {}
  sly: {secret: true}
states:
  begin: {go: done}
outcomes:
  done: {}
