# Both branches show the same pick, and nothing else.
hackdsl: 1
lists:
  noise: {items: {creak: A creak.}}
vars:
  watched: {start: 1d2, secret: true}
  steps_taken: 1
  heat: {start: 0, secret: true}
states:
  begin:
    cases:
      seen: {when: watched == 1, pick: noise, go: tally}
      unseen: {pick: noise, go: hall}
  tally:
    let: {camera_frames: steps_taken * 3}
    set: {heat: camera_frames}
    go: hall
  hall: {actions: {leave: {go: done}}}
outcomes:
  done: {}
examples:
  seen: {faces: [1], moves: [creak]}
  unseen:
    faces: [2]
    moves: [creak]
    # player cannot tell from: seen
