"""Mixed-strategy games with cycles."""

import json
import os
from fractions import Fraction
from math import sqrt
from pathlib import Path
from random import Random

import numpy as np
import pytest

import hackdsl
from tests.solver.equilibrium.normal_form import solve_matrix_game

PAYOFFS = {"won": 1, "lost": -1, "drawn": 0}


def build_matrix_game(positions, score=False):
    """Build a ruleset from `positions`. Each matrix cell lists equally likely targets."""
    states = {}
    for name, matrix in positions.items():
        sizes = f"1..({len(matrix)} if me == ann else {len(matrix[0])})"
        pick = {"args": {"n": sizes}, "set": {"picks[me]": "n"}}
        states[name] = {"for": "me in [ann, bo]", "together": True, "seat": "me"}
        states[name] |= {"actions": {"pick": pick}, "go": f"after_{name}"}
        cases = {
            f"cell_{i}_{j}": {
                "when": f"picks[ann] == {i} and picks[bo] == {j}",
                "let": {"die": f"1d{len(cell)}"},
                "go": "".join(
                    f"{target} if die == {face} else " for face, target in enumerate(cell, 1)
                )
                + "won",
            }
            for i, row in enumerate(matrix, 1)
            for j, cell in enumerate(row, 1)
        }
        states[f"after_{name}"] = {"cases": cases, "go": "drawn"}
    outcomes = {
        name: {"set": {"coins": payoff}, "win": payoff > 0} for name, payoff in PAYOFFS.items()
    }
    rules = {"hackdsl": 1, "seats": ["ann", "bo"], "states": states, "outcomes": outcomes}
    rules["vars"] = {"picks": {"each": "who in [ann, bo]", "start": 0}, "coins": 0}
    return hackdsl.loads(json.dumps(rules | ({"score": "coins"} if score else {})))


def test_a_loop_with_a_small_fraction_is_exact():
    win, lose, tie = ["won"], ["lost"], ["a"]
    odds = build_matrix_game({"a": [[tie, win, lose], [lose, tie, win], [win, lose, tie]]}).odds()
    assert (odds.exact, odds.win) == (True, Fraction(1, 2))


def test_an_irrational_value_gets_bounds():
    # v = (v / 2 + 1 / 2) / (v / 2 + 3 / 2), so v * v + 2 * v = 1.
    ruleset = build_matrix_game({"a": [[["won"], ["lost"]], [["lost"], ["a", "won"]]]})
    odds = ruleset.odds()
    low, high = odds.bounds["win"]
    assert not odds.exact
    assert low < sqrt(2) - 1 < high < low + 1e-9
    assert all(hint.bounds for hint in ruleset.start().hint())
    with pytest.raises(hackdsl.HackdslError, match="no exact figure"):
        ruleset.odds(exact=True)


def test_hints_do_not_choose_a_nonterminating_move():
    wait, win, lose = ["a"], ["won"], ["lost"]
    ruleset = build_matrix_game({"a": [[wait, wait], [win, lose], [lose, win]]})
    assert ruleset.odds().outcomes == {"won": Fraction(1, 2), "lost": Fraction(1, 2), "drawn": 0}
    assert [hint.share for hint in ruleset.start().hint("ann")] == [
        0,
        Fraction(1, 2),
        Fraction(1, 2),
    ]


def test_a_losing_side_prefers_nontermination():
    odds = build_matrix_game({"a": [[["won"], ["a"]], [["lost", "won"], ["a"]]]}).odds()
    assert (odds.exact, odds.outcomes["unending"]) == (True, 1)


def test_a_value_that_no_strategy_quite_reaches():
    # Hide or run: the value tends to 1 as Ann's probability of running tends to 0.
    odds = build_matrix_game({"a": [[["a"], ["won"]], [["won"], ["lost"]]]}).odds()
    low, high = odds.bounds["win"]
    assert not odds.exact
    assert 0.9999 < low < high == 1


@pytest.mark.parametrize(
    "seed", range(*map(int, os.environ.get("HACKDSL_SEEDS", "0,8").split(",")))
)
def test_generated_loops_agree_with_value_iteration(seed):
    rng, names, is_scored = Random(seed), ["a", "b", "c"], seed % 2 == 1
    positions = {}
    for name in names:
        height, width = rng.randint(2, 3), rng.randint(2, 3)
        # Every cell may terminate, so value iteration converges quickly.
        positions[name] = [
            [
                [rng.choice(names), *rng.choices(list(PAYOFFS), k=rng.randint(2, 3))]
                for _ in range(width)
            ]
            for _ in range(height)
        ]
    values = dict.fromkeys(names, 0) | {
        outcome: payoff if is_scored else payoff > 0 for outcome, payoff in PAYOFFS.items()
    }
    for _ in range(18):
        for name, matrix in positions.items():
            cells = [
                [np.mean([values[target] for target in cell]) for cell in row] for row in matrix
            ]
            values[name] = solve_matrix_game(np.array(cells))
    odds = build_matrix_game(positions, is_scored).odds()
    name = "score" if is_scored else "win"
    low, high = (odds.get_values()[name],) * 2 if odds.exact else odds.bounds[name]
    assert high - low < 1e-9
    assert float(low) == pytest.approx(values["a"], abs=1e-7)


HIDE_AND_SEEK = """
hackdsl: 1
seats: [seeker, hider]
vars:
  coin: {start: 0, secret: [hider]}
  round: 0
states:
  hide:
    seat: hider
    set: {round: round + 1}
    actions:
      put: {to: hider, args: {hand: 1..3}, set: {coin: hand}, go: seek}
  seek:
    say: This is round {round}.
    actions:
      call: {args: {hand: 1..3}, go: won if hand == coin else tiring}
  tiring:
    go: lost if 1d4 == 1 else AGAIN
outcomes:
  won: {win: true}
  lost: {}
"""


def test_a_secret_that_is_reassigned_each_round():
    # v = 1/3 + 2/3 * 3/4 * v
    ruleset = hackdsl.loads(HIDE_AND_SEEK.replace("AGAIN", "hide"))
    odds = ruleset.odds(of="round")
    assert (odds.exact, odds.win) == (True, Fraction(2, 3))
    assert float(odds.of.mean) == pytest.approx(2, abs=0.1)
    game = ruleset.start(faces=[2, 3])
    for move in ["put 1", "call 2", "put 3", "call 1", "put 1"]:
        game.move(move)
    assert [(hint.share, hint.win) for hint in game.hint()] == [
        (Fraction(1, 3), Fraction(2, 3))
    ] * 3


def test_a_count_of_rounds_in_the_score():
    ruleset = hackdsl.loads(HIDE_AND_SEEK.replace("AGAIN", "hide") + "score: -round\n")
    odds = ruleset.odds()
    assert (odds.exact, odds.score) == (True, -2)
    game = ruleset.start(faces=[2])
    for move in ["put 1", "call 2", "put 3"]:
        game.move(move)
    assert [hint.score for hint in game.hint()] == [-3] * 3


def test_a_secret_that_persists_through_an_unbounded_loop():
    # The seeker tries each hand in turn, and may tire before the second and the third.
    text = HIDE_AND_SEEK.replace("AGAIN", "seek").replace("1..3", "1..2").replace("1d4", "1d20")
    odds = hackdsl.loads(text.replace("== 1 else", "> 1 else")).odds()
    low, high = odds.bounds["win"]
    assert low <= Fraction(1, 2) + Fraction(1, 40) <= high < low + 1e-8


MATCH = """
hackdsl: 1
seats: [ann, bo]
vars:
  card: {start: 0, secret: [ann]}
  lead: 0
states:
  deal:
    set: {card: 1d2}
    actions:
      fold: {set: {lead: lead - 1}, say: Bo takes it., go: deal}
      claim: {go: answer}
  answer:
    seat: bo
    actions:
      believe: {set: {lead: lead + 1}, go: deal}
      doubt: {go: won if card == 2 else lost}
outcomes:
  won: {win: true, once: lead == 2}
  lost: {once: lead == -2}
"""


def test_hands_are_dealt_until_one_side_leads_by_two():
    values = {-2: 0, -1: 0.5, 0: 0.5, 1: 0.5, 2: 1}
    for _ in range(40):
        for lead in (-1, 0, 1):
            down, up = values[lead - 1], values[lead + 1]
            honest, bluffing = [(up + down) / 2, (1 + down) / 2], [up, 1 / 2]
            values[lead] = solve_matrix_game(np.array([honest, bluffing]))
    ruleset = hackdsl.loads(MATCH)
    odds = ruleset.odds()
    assert float(odds.win) == pytest.approx(values[0], abs=1e-7)
    assert odds.exact or odds.bounds["win"][1] - odds.bounds["win"][0] < 1e-9
    game = ruleset.start(faces=[1, 1, 2])
    first = game.hint()
    for move in ["fold", "claim", "believe"]:
        game.move(move)
    assert [hint.share for hint in game.hint()] == [0, 1]
    assert 0 < first[1].share < 1
    tally = ruleset.simulate(games=2_000, seed=1)
    assert tally.wins / 2_000 == pytest.approx(values[0], abs=0.04)


def load_duel(*replacements):
    text = (Path(__file__).parent / "duel.hack.yaml").read_text()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return hackdsl.loads(text)


def test_exploding_dice_in_a_loop():
    exploding = load_duel(("1d6 >= 4", "1d6! >= 4")).odds(None, {"vigour": 2})
    low, high = exploding.bounds["win"]
    assert low <= load_duel().odds(None, {"vigour": 2}).win <= high < low + 1e-9


def test_a_counter_with_no_upper_bound():
    settings = {"vigour": 2, "healing": True}
    unbounded = [("    range: 0..vigour\n", ""), ("min(vigour, ", "(")]
    low, high = load_duel(*unbounded).odds(None, settings).bounds["win"]
    high_bound = [("0..vigour", "0..15"), ("min(vigour, ", "min(15, ")]
    assert low <= load_duel(*high_bound).odds(None, settings).win <= high < low + 1e-8


def test_simulation_handles_rolls_that_the_solver_merged():
    ruleset = load_duel(
        ("vars:\n", "vars:\n  wind: 2d6\n"),
        ("states:\n", "states:\n  weather: {set: {wind: 2d6}, go: choose}\n"),
        ("1d6 >= 4", "1d6 + count(wind == 6) >= 4"),
        ("else choose", "else weather"),
    )
    tally = ruleset.simulate(None, {"vigour": 2}, games=600, seed=1)
    assert tally.wins / 600 == pytest.approx(float(ruleset.odds(None, {"vigour": 2}).win), abs=0.07)
