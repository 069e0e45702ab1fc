hackdsl: 1
tables:
  noise:
    roll: 1d6
    rows:
      1-3: Quiet.
      3-6: Loud.  # error: overlapping-rows
