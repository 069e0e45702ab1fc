"""Beliefs in batches, against the solver that takes one at a time and against a plain sum."""

import os
from fractions import Fraction
from functools import cache

import pytest

import hackdsl
from hackdsl.solver.explore.beliefs import BeliefGraph
from tests.solver import ruleset_generator

SEEDS = range(*map(int, os.environ.get("HACKDSL_SEEDS", "0,30").split(",")))
HUNT = """
hackdsl: 1
inputs: {nights: 4}
vars:
  lair: {start: 1d6, secret: true}
  ear: {start: 0, secret: true}
  left: {start: nights, range: 0..nights}
states:
  night:
    actions:
      listen:
        args:
          cave: {options: 1..6}
        when: left > 0
        set: {left: left - 1, ear: 1d8}
        cases:
          noise: {when: reveal(ear > abs(cave - lair) + 1), say: You hear it.}
          quiet: All is quiet.
      enter:
        args:
          cave: {options: 1..6}
        go: slain if reveal(cave == lair) else empty
outcomes: {slain: {win: true}, empty: {}}
"""


@cache
def hunt(weights, left):
    """The chance to win, times the sum of the weights."""
    best = Fraction(max(weights))
    for cave in range(6 if left else 0):
        noise = tuple(it * (7 - abs(cave - lair)) for lair, it in enumerate(weights))
        quiet = tuple(8 * it - heard for it, heard in zip(weights, noise, strict=True))
        best = max(best, (hunt(noise, left - 1) + hunt(quiet, left - 1)) / 8)
    return best


def test_noisy_evidence_is_exact_on_a_budget_too_small_to_take_it_singly(monkeypatch):
    monkeypatch.setattr("hackdsl.solver.methods.belief_batches.BYTES_PER_UNIT", 1_000)
    odds = hackdsl.loads(HUNT).odds(settings={"nights": 5}, budget=600_000)
    assert (odds.exact, odds.win) == (True, hunt((1,) * 6, 5) / 6)


@pytest.mark.exhaustive
def test_past_the_budget_the_figure_is_not_below_what_is_certain():
    odds = hackdsl.loads(HUNT).odds(settings={"nights": 12}, budget=600_000)
    assert hunt((1,) * 6, 1) / 6 < odds.bounds["win"][0] < odds.intervals["win"][1]


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_game(seed, monkeypatch):
    ruleset = hackdsl.loads(
        ruleset_generator.generate_ruleset_text(f"{seed}/batches", secrets=True)
    )
    expected = ruleset.odds()
    monkeypatch.setattr(BeliefGraph, "has_shared_supports", lambda _: True)
    assert ruleset.odds() == expected


def test_weights_too_long_for_a_batch_are_left_to_the_scalar_solver(monkeypatch):
    ruleset = hackdsl.loads(HUNT.replace("ear: 1d8", "ear: 8d8 - 32"))
    expected = ruleset.odds(settings={"nights": 3}, exact=True)
    monkeypatch.setattr(BeliefGraph, "has_shared_supports", lambda _: True)
    assert ruleset.odds(settings={"nights": 3}) == expected
