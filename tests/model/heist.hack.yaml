hackdsl: 1
title: The heist
about: A ruleset that uses every word of the format.
credit: The hackdsl tests.
seats: {ada: {side: crew}, bo: {side: crew}, ice: {}}

inputs:
  skill: {ask: How skilled?, range: -1..5, step: 1/2, default: 2}
  job: {options: jobs, default: bank}
  loud: false

dice:
  spark: [blank, hit, hit+hit, hit + heat]
  key: 0..9

tables:
  jobs:
    title: Jobs on offer
    gives: {pool: number, risky: true/false}
    rows:
      bank: {pool: 6, risky: true, pitch: The big one}
      shop:
        pool: 2 + skill
        risky: false
        pitch: "Easy: {skill} will do"
  noise:
    roll: 1d6
    rows:
      1-3: Nothing stirs.
      4, 6: A click.
      5: A shout.

lists:
  cost:
    ask: What does it cost?
    chooser: gm
    count: 1
    default: burn-out
    items:
      slow: It takes {skill} nights.
      burn-out:
        help: The deck fries.
        set: {heat: 0}

functions:
  half: skill / 2
  result:
    args: [size]
    let: {pool: (size)d10}
    value:
      hits: count(pool >= 7)
      botch: any(pool == 1)

steps:
  dig:
    args: [size]
    let:
      sparks: (size)d[spark]
    set:
      depth[ada]: depth[ada] + sparks.hit

vars:
  heat: {start: 0, range: 0..6, carry: skill}
  depth: {each: seat, start: 0}
  code: {start: 1d4, secret: [ice]}
  way: {start: left, options: [left, right], secret: true}
  hand: ["a", left]

start: door

states:
  door:
    seat: ada
    default: wait
    actions:
      wait:
      force:
        help: Try the door.
        args:
          effort: 1..3
          side: {options: [left, right], default: left}
          grip: {range: 1..2}
          answer: {formula: [1, 2]}
        when: heat < 6
        do: [dig(effort), "dig(1)"]
        to: [ada, bo]
        cases:
          early: {when: heat == 0, refuse: Not yet.}
          through: {when: "depth[ada] > 2", pick: cost, go: inside}
          stuck: Nothing gives.
    go: caught

outcomes:
  inside: {win: yes, say: You are in.}
  caught:

scenes:
  night:
  day:
    title: By day
    inputs: {loud: true}
  noon:
    like: day
    functions: {half: null}

examples:
  first:
    scene: day
    set: {skill: 3, hand: [a, "b, c"]}
    faces: 3, 4
    moves: wait
    outcome: caught
    vars: {heat: 0}
    says: [Nothing, gives]
  second:
    after: first
    refused: true
    odds: {win: 55%..70%}
