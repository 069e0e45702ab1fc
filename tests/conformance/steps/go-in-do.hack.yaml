# A named step's `go` wins, but the rest of the caller still runs.
hackdsl: 1
steps:
  trip: {go: lost}
vars: {after: 0}
states:
  begin:
    do: trip
    set: {after: 1}
    say: Still here.
    go: won
outcomes:
  won: {win: true}
  lost: {}
examples:
  tripped: {outcome: lost, vars: {after: 1}, says: Still here., odds: {lost: 1}}
