# Cells give starts, numbers stay whole and at least 0, and the GM chooses for a row with no seat.
hackdsl: 1
tables:
  party:
    ask: Who?
    gives: {traits: effects}
    rows:
      Ann: {traits: "Quick Step, charges 3"}
      Bob: {traits: }
  foes:
    ask: What?
    gives: effects
    rows:
      Orc: [quick_step]
seats:
  heroes: {each: party}
vars:
  is_quick: quick_step in party(Ann).traits and quick_step not in party(Bob).traits
steps:
  turn: {args: [who]}
effects:
  charges: {start: 1}
  quick_step:
    before:
      turn(holder): {pick: reaction}
lists:
  reaction:
    chooser: holder
    items:
      halve:
        set:
          charges[holder]: charges[holder] / 2
      drain:
        set:
          charges[holder]: charges[holder] - 5
gm_tactics: {drain: 1}
states:
  round:
    for: me in party + foes
    do: turn(me)
    go: done
outcomes:
  done: {}
examples:
  two reactions:
    moves: [halve, drain]
    outcome: done
    vars: {is_quick: true, charges: {Ann: 1, Bob: 1, Orc: 0}}
  the GM's reaction:
    maximise: sum(charges)
    odds: {score: 2}
