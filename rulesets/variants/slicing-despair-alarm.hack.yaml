hackdsl: 1
title: Slicing, with tripwires
about: The intruder's unopposed checks are upgraded, and their despair trips the alarm.
extends: slicing

scenes:
  encounter:
    functions:
      plain_upgrades:  # Only a challenge die can show despair.
        title: Tripwires
        explain: In the intruder's unopposed checks, one difficulty die becomes a challenge die.
        value: 1 if actor == intruder else 0
      result_of:
        value:
          despair: left.despair > 0
    steps:
      check:
        explain: "{inherited} The intruder's despair trips the alarm."
        cases:
          tripped:
            when: result.despair and actor == intruder
            go: alarm
    outcomes:
      alarm:
        explain: The intruder rolls a despair, even on a check that passes.
        say: Klaxons howl, and blast doors slam shut all down the corridor.

examples:
  despair trips the alarm, even on a pass:
    faces: [ss, ss, ss, 0, despair]
    moves: [access]
    outcome: alarm
  and even on the last command:
    set: {programs: 0, credentials: true}
    faces: [s, s, s, 0, ss, ss, ss, 0, despair]
    moves: [access, enact, average]
    outcome: alarm
  the defender's despair does not:
    set: {alert: true}
    faces: [s, s, s, 0, 0, 0, 0, 0, despair, 0]
    moves: [access, expel, leave]
    outcome: withdrew
  the defender's checks are not upgraded:
    set: {alert: true}
    faces: [s, s, f, tt, t]
    moves: [pass, lockdown]
    outcome: shut_down
