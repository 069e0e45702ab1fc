hackdsl: 1
vars:
  alarm: 0
  result: "{hits: 1}"
  a: alram + 1  # error: unknown-name
  b: flor(1)  # error: unknown-name
  c: result.hist  # error: unknown-name
states:
  begin:
    do: dgi  # error: unknown-name
    say: Alarm at {alarn}.  # error: unknown-name
    go: done
outcomes:
  done: {}
