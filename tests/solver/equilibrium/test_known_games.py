"""Games whose values are published, or follow from a few lines of arithmetic."""

import subprocess
import sys
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import hackdsl
from hackdsl.solver.equilibrium.numeric import stages
from tests.solver.equilibrium.normal_form import NormalForm, solve_matrix_game

pytestmark = pytest.mark.slow

GAMES_DIRECTORY = Path(__file__).parent


def load_game(name):
    return hackdsl.load(GAMES_DIRECTORY / f"{name}.hack.yaml")


def get_move_probabilities(game, seat=None):
    return {hint.move: hint.share for hint in game.hint(seat)}


def test_kuhn_poker():
    odds = load_game("kuhn").odds()
    assert (odds.exact, odds.mixed, odds.score) == (True, True, Fraction(-1, 18))


@pytest.mark.parametrize(
    ("cards", "move", "expected"),
    [
        ([2, 1], "check", {"check": Fraction(2, 3), "bet": Fraction(1, 3)}),
        ([3, 1], "check", {"check": Fraction(2, 3), "bet": Fraction(1, 3)}),
        ([1, 2], "bet", {"fold": Fraction(2, 3), "call": Fraction(1, 3)}),
        ([1, 3], "bet", {"fold": 0, "call": 1}),
        ([2, 1], "bet", {"fold": 1, "call": 0}),
    ],
)
def test_kuhns_second_player_has_one_best_strategy(cards, move, expected):
    game = load_game("kuhn").start(faces=cards)
    game.move(move)
    assert get_move_probabilities(game) == expected


def test_a_hint_values_each_move_in_coins():
    game = load_game("kuhn").start(faces=[1, 3])
    game.move("bet")
    assert [(hint.score, hint.outcome) for hint in game.hint()] == [(1, "settled"), (-2, "settled")]


def test_standoff():
    value, passes = 0, np.array([4, 3, 1]) / 6
    for _ in range(3):
        value = solve_matrix_game((1 - np.eye(3)) * (passes + (1 - passes) * value)[:, None])
    odds = load_game("standoff").odds()
    assert odds.exact
    assert float(odds.win) == pytest.approx(value, abs=1e-9)
    assert sum(odds.outcomes.values()) == 1


def test_leduc_poker():
    odds = load_game("leduc").odds()
    assert odds.exact
    assert float(odds.score) == pytest.approx(-0.085606424, abs=5e-10)


def test_liars_dice():
    # The first player's published value is -7/258, with stakes of 1.
    odds = load_game("liars-dice").odds()
    assert (odds.exact, 2 * odds.win - 1) == (True, Fraction(-7, 258))


def test_honeypot():
    ruleset = hackdsl.load("honeypot")
    normal_form, odds = NormalForm(ruleset, 3_000, 3_000), ruleset.odds()
    assert odds.exact
    assert float(odds.win) == pytest.approx(normal_form.compute_value(), abs=1e-9)


def solve_duel_by_iteration(vigour, healing):
    """Run Shapley's value iteration. Every move is in the support, so inversion solves a matrix."""
    healths = np.arange(vigour + 1)
    values = healths[:, None] / (healths[:, None] + healths).clip(1)
    healed = np.minimum(np.arange(1, vigour + 1) + 1, vigour)
    for _ in range(60 * vigour):
        interior = values[1:, 1:]
        gain, loss = values[1:, :-1] - interior, (values[:-1, 1:] - interior) / 2
        rest = (values[np.ix_(healed, healed)] - interior) / 6 * healing
        rows = [
            [0 * interior, gain * 4 / 6, loss],
            [loss, 0 * interior, gain * 3 / 6],
            [gain / 3, loss, rest],
        ]
        inverses = np.linalg.inv(np.array(rows).transpose(2, 3, 0, 1) + 1)
        interior += 1 / inverses.sum(axis=(2, 3)) - 1
    return values[vigour, vigour]


@pytest.mark.parametrize("healing", [False, True])
def test_a_small_duel_is_within_its_bounds(healing):
    odds = load_game("duel").odds(None, {"vigour": 4, "healing": healing})
    low, high = odds.bounds["win"]
    assert low <= solve_duel_by_iteration(4, healing) <= high < low + 1e-9
    assert low <= odds.win <= high


@pytest.mark.exhaustive
def test_a_duel_of_ten_thousand_positions(monkeypatch):
    monkeypatch.setattr(stages.StageSolver, "_solve_tree_stages", None)
    low, high = load_game("duel").odds().bounds["win"]
    assert 0 < low < high < low + 1e-9


@cache
def _load_kuhn_with_tactics():
    tactics = "tactics:\n  brash: {bet: 1}\n"
    return hackdsl.loads((GAMES_DIRECTORY / "kuhn.hack.yaml").read_text() + tactics)


def test_the_opponent_best_responds_to_tactics():
    # Ann always bets. Bo folds the 1, and calls with the 2 and the 3: (1 + 0 - 2) / 3.
    odds = _load_kuhn_with_tactics().odds(tactics="brash")
    assert (odds.exact, odds.score, odds.best.score) == (True, Fraction(-1, 3), Fraction(-1, 18))


@pytest.mark.parametrize(("tactics", "value"), [(None, -1 / 18), ("brash", -1 / 3)])
def test_simulated_poker_mixes(tactics, value):
    tally = _load_kuhn_with_tactics().simulate(
        games=6_000, seed=1, tactics=tactics, of="abs(coins)"
    )
    assert float(tally.score) == pytest.approx(value, abs=0.07)
    doubled = _load_kuhn_with_tactics().odds(tactics=tactics, of="abs(coins)").of.outcomes[2]
    assert float(tally.of.outcomes[2]) == pytest.approx(float(doubled), abs=0.025)


def test_a_simulated_standoff_mixes():
    ruleset = load_game("standoff")
    tally = ruleset.simulate(games=4_000, seed=1)
    for name, probability in ruleset.odds().outcomes.items():
        assert tally.outcomes[name] / 4_000 == pytest.approx(float(probability), abs=0.03)


def test_best_play_against_a_deal_that_the_gm_has_set():
    ruleset, deals = load_game("kuhn"), [[a, b] for a in (1, 2, 3) for b in (1, 2, 3) if a != b]
    scores = [ruleset.odds(None, {"deal": deal}).score for deal in deals]
    assert sum(scores) / 6 == Fraction(-1, 18)
    assert scores[deals.index([2, 3])] < -1
    game = ruleset.start(None, {"deal": [3, 1]})
    game.move("check")
    assert get_move_probabilities(game)["bet"] == Fraction(1, 3)


def test_without_highs_the_bounds_still_hold(monkeypatch):
    monkeypatch.setattr(stages, "find_spec", lambda name: None)
    assert float(load_game("kuhn").odds().score) == pytest.approx(-1 / 18, abs=1e-9)
    low, high = load_game("leduc").odds(budget=4_000_000).bounds["score"]
    assert low <= -0.085606424 <= high < low + 1e-3


def test_the_libraries_load_only_when_they_are_needed():
    script = f"""
import sys, hackdsl
for name in ["crack-hack-smack", {str(GAMES_DIRECTORY / "standoff.hack.yaml")!r}, "honeypot"]:
    hackdsl.load(name).odds()
    print(*(it in sys.modules for it in ["hackdsl.solver.equilibrium", "highspy"]))
"""
    process = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert process.stdout.splitlines() == ["False False", "True False", "True True"]
