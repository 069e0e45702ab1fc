hackdsl: 1
vars:
  mood: {start: calm, options: [calm, wary, angry]}
states:
  begin:
    set:
      mood: wary if mood == calm else angry
    go: done
outcomes:
  done: {}
examples:
  calm: {vars: {mood: wary}}
  wary: {set: {mood: wary}, vars: {mood: angry}}
  other: {set: {mood: glad}, refused: true}
