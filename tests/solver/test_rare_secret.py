"""A secret with too many values to enumerate, which the GM has set to an unlikely one."""

from fractions import Fraction
from math import comb

import hackdsl

RULES = """
hackdsl: 1
tables:
  kinds:
    gives: number
    rows: {wisp: 2, file: 2, hound: 9, wall: 7, asp: 8, raven: 6, skunk: 5, kraken: 10}
vars:
  floors: {start: "[one_of(kinds) for n in 1..7]", secret: true}
  depth: 0
  health: 6
states:
  run:
    actions:
      deeper:
        let:
          here: reveal(floors[depth])
        say: You meet a {here}.
        cases:
          past: {when: 1d10 >= kinds(here), set: {depth: depth + 1}}
          hurt: {set: {health: health - 1}}
        go: root if depth == 7 else flatlined if health == 0 else run
      leave: {go: left}
outcomes: {root: {win: true}, left: {}, flatlined: {}}
"""


def test_the_learned_policy_is_sampled_against_the_set_secret():
    settings = {"floors": "wisp, file, wisp, file, wisp, file, wisp"}
    odds = hackdsl.loads(RULES).odds(settings=settings, budget=600_000)
    # Seven successes, each with probability 9/10, before the sixth wound.
    win = sum(comb(6 + wounds, wounds) * Fraction(9**7, 10 ** (7 + wounds)) for wounds in range(6))
    low, high = odds.intervals["win"]
    assert low <= win <= high < low + 0.002
    assert not odds.exact
