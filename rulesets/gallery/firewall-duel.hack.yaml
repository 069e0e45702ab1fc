hackdsl: 1
title: Firewall duel
about: >-
  Each round the runner picks a way in while the warden picks one to guard, and both are shown at
  once. The richer the way, the more the warden will expect it.

# Likeliest to change: what each of the `ports` is worth, and the data `needed`.
seats: [runner, warden]

inputs:
  needed:
    title: Data needed
    ask: How much data must the runner take?
    range: 1..8
    default: 4

tables:
  ports:
    title: Ways in
    gives: {data: number}
    rows:
      mail: {data: 1}
      archive: {data: 2}
      core: {data: 3}

vars:
  data: {title: Data taken, start: 0, range: 0..needed}
  trace: {title: Trace, start: 0, range: 0..2}
  chosen: {each: seat, start: none, options: ports, show: false}

states:
  choose:
    explain: Both players choose a way in, in secret, and show their choices together.
    for: me in seats
    together: true
    seat: me
    actions:
      port:
        title: Way in
        help: The mail holds 1 data, the archive 2 and the core 3.
        args:
          way: {options: ports}
        set:
          chosen[me]: way
    go: resolve
  resolve:
    cases:
      caught:
        explain: If both chose the same way, the trace gains 1.
        when: chosen[runner] == chosen[warden]
        set: {trace: trace + 1}
        say: The warden is waiting in the {chosen[runner]}.
      through:
        explain: Otherwise the runner takes that way's data.
        set:
          data: data + ports(chosen[runner]).data
        say: The runner slips into the {chosen[runner]}, unseen from the {chosen[warden]}.
    go: choose

outcomes:
  escaped:
    explain: The runner has all the data needed.
    once: data == needed
    win: true
    say: The runner is gone, and so are the files.
  traced:
    explain: The trace reaches 2.
    once: trace == 2
    say: The warden has an address, and somebody is already driving there.

examples:
  a guarded way fills the trace:
    moves: [core, core, archive, mail, mail, mail]
    vars: {data: 2}
    outcome: traced
  with one data to take, only two right guesses in a row stop the runner:
    set: {needed: 1}
    odds: {win: 8/9}
