"""Vars with no range, compared with the same games solved without saturation."""

from fractions import Fraction
from random import Random

import pytest

import hackdsl
from hackdsl.solver import portfolio, problem
from hackdsl.solver.explore import perfect_information

STEPS = ["gold + 1d4", "gold + found", "gold + 1d3 - 1", "gold + 1/2", "gold + bonus(1d2)", "0"]
NON_MONOTONE_STEPS = ["gold - 1", "gold + 1d4 - 2", "gold * 2", "gold + found - 3"]
TESTS = ["gold >= 5", "gold > 7/2", "gold == 4", "3 < gold", "gold != 6", "is_rich", "gold <= 2"]
NON_THRESHOLD_TESTS = ["gold % 2 == 0", "gold > turns", "gold + 1 > 6"]

# `leave` is always legal, and `rest` trades gold for a wound.
MINE = """
hackdsl: 1
vars: {gold: GOLD, wounds: {start: 0, range: 0..2}}
states:
  tunnel:
    actions:
      dig:
        cases:
          safe: {when: 1d6 >= 3, set: {gold: gold + 1d4}}
          hurt: {set: {wounds: wounds + 1}}
      rest: {when: wounds > 0 and gold > 0, set: {gold: gold - 1, wounds: wounds - 1}}
      leave: {go: rich if gold >= 8 else poor}
outcomes: {rich: {win: true}, poor: {}, dead: {once: wounds == 2}}
"""
TIDE = """
hackdsl: 1
vars: {gold: 0}
states:
  dive:
    set: {gold: gold STEP 1d2}
    go: dive if 1d6 > 1 else rich if TEST else poor
outcomes: {rich: {win: true}, poor: {}}
"""


def generate_ruleset(seed):
    """Generate a game of a few turns, so that its full state space can be enumerated."""
    rng = Random(seed)
    steps, tests = (
        STEPS + NON_MONOTONE_STEPS * (seed % 2),
        TESTS + NON_THRESHOLD_TESTS * (seed % 3 == 0),
    )
    return hackdsl.loads(f"""
hackdsl: 1
seats: [ann, bob]
tables: {{bonus: {{gives: number, rows: {{1: 0, 2: 3}}}}}}
functions: {{is_rich: gold >= 6}}
vars: {{gold: 0, turns: {{start: 0, range: 0..5}}}}
states:
  turn:
    seat: {rng.choice(["ann", "ann", "bob if turns == 2 else ann"])}
    let: {{found: 1d3}}
    actions:
      dig: {{set: {{gold: {rng.choice(steps)}}}, go: next}}
      pan: {{when: {rng.choice(tests)}, set: {{gold: {rng.choice(steps)}}}, go: next}}
      leave: {{go: "{rng.choice(["rich", "fed"])} if {rng.choice(tests)} else poor"}}
  next:
    set: {{turns: turns + 1}}
    go: poor if 1d6 == 1 else turn if turns < 5 else rich if {rng.choice(tests)} else fed
outcomes: {{rich: {{win: true}}, fed: {{win: true}}, poor: {{}}}}
""")


@pytest.mark.parametrize("seed", range(60))
def test_results_match_the_unreduced_game(seed, monkeypatch):
    def compute_results():
        ruleset = generate_ruleset(seed)
        hints = ruleset.start(settings={"gold": 9}, seed=1).hint()
        return ruleset.odds(), ruleset.odds(of="gold").of.outcomes, hints

    with monkeypatch.context() as patch:
        patch.setattr(portfolio, "is_graph_large", lambda *_: seed % 4 < 2)
        actual = compute_results()
    monkeypatch.setattr(perfect_information, "find_saturations", lambda plan: {})
    monkeypatch.setattr(
        problem, "prune_dominated_moves", lambda pruned_plan, objective: pruned_plan
    )
    assert actual == compute_results()


@pytest.mark.parametrize(("step", "test"), [("+", "gold >= 3"), ("-", "gold < -2")])
def test_an_unbounded_monotone_var_is_exact(step, test):
    odds = hackdsl.loads(TIDE.replace("STEP", step).replace("TEST", test)).odds(budget=5_000)
    # The test fails after one dive, or after two that each rolled 1.
    assert odds.exact
    assert odds.win == 1 - Fraction(1, 6) - Fraction(5, 6) * Fraction(1, 6) / 4


def test_a_game_that_can_be_left_with_a_win_is_exact():
    odds = hackdsl.loads(MINE.replace("GOLD", "0")).odds(budget=50_000)
    assert odds.exact
    assert odds == hackdsl.loads(MINE.replace("GOLD", "{start: 0, range: 0..30}")).odds()
