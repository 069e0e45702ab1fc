"""A game with a formula that exceeds the budget gets Monte Carlo estimates."""

from fractions import Fraction

import pytest

import hackdsl

# Only a calculation with all four numbers is accepted: 2 * 3 * 5 * 7 or (2 + 3) * 5 * 7.
LONG_FORMULA_RULES = """
hackdsl: 1
vars: {total: 0}
states:
  write:
    actions:
      calculate:
        args:
          result: {formula: "[2, 3, 5, 7]"}
        when: result != none and result > 150
        set: {total: total + 1d100 + 1d100}
        go: write if total < 2000 else won if total % 2 == 0 else lost
outcomes: {won: {win: true}, lost: {}}
"""


def is_within_interval(odds, name, expected):
    """Check `expected` against twice the 95% interval, so that the seed does not matter."""
    low, high = odds.intervals[name]
    return high - low < 0.15 and abs(odds.get_values()[name] - expected) <= high - low


def test_games_that_can_be_solved_singly_measure_best_play():
    odds = hackdsl.load("keys-and-locks").odds(budget=10_000)
    assert is_within_interval(odds, "win", Fraction(13091, 20000))
    assert "best play was measured" in odds.method


def test_a_measure_comes_from_the_same_games():
    odds = hackdsl.load("keys-and-locks").odds(of="lock", budget=10_000)
    assert odds.intervals
    assert float(odds.of.mean) == pytest.approx(10.5 + 25, abs=0.6)


def test_the_learned_policy_does_not_observe_a_hidden_lock():
    odds = hackdsl.load("keys-and-locks").odds(settings={"hidden_lock": True}, budget=100_000)
    # Best play wins 94.77%, and hits the lock exactly in few games.
    assert 0.8 < odds.intervals["win"][0] < odds.win < 0.9477
    assert odds.outcomes["critical"] < 0.2
    assert odds.bounds["win"][1] > 0.9477


def test_with_no_short_calculation_allowed_the_play_is_still_legal():
    odds = hackdsl.loads(LONG_FORMULA_RULES).odds(budget=1_000)
    assert "random play" in odds.method
    assert odds.bounds["win"][0] < Fraction(1, 2) < odds.bounds["win"][1]
