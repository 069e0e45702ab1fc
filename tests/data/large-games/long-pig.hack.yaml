# Best play wins 0.4702801068 (12.4 million decision states).
hackdsl: 1
title: Long Pig
inputs: {target: 600, limit: 70}
vars: {bank: 0, pot: 0, turns: 0}
states:
  t:
    actions:
      roll:
        let: {d: 1d6}
        cases:
          bust: {when: d == 1, set: {pot: 0, turns: turns + 1}}
          ok: {set: {pot: pot + d}}
      hold: {when: pot > 0, set: {bank: bank + pot, pot: 0, turns: turns + 1}}
outcomes:
  done: {once: bank + pot >= target, win: true}
  late: {once: turns == limit}
