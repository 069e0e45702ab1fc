"""Every bound that the public API gives must contain the true value, whatever the budget."""

import json
import os
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import cache
from random import Random

import pytest

import hackdsl

# For a longer run: HACKDSL_SEEDS=0,200
SEEDS = range(*map(int, os.environ.get("HACKDSL_SEEDS", "0,4").split(",")))
BUDGETS = [150, 400, 1_000, 2_500, 6_000, 15_000]

TWO_ARMED_BANDIT = """
hackdsl: 1
inputs: {pulls: 4}
vars:
  odds: {each: m in 1..2, start: 1d3, secret: true}
  hit: {start: false, secret: true}
  n: 0
  gold: 0
states:
  machines:
    actions:
      pull:
        args: {m: 1..2}
        set:
          hit: 1d4 <= odds[m]
          n: n + 1
          gold: gold + reveal(1 if hit else 0)
outcomes: {end: {once: n == pulls}}
score: gold
"""


class DiceGame:
    """A generated game, as a ruleset and as an independent expectimax search.

    Each turn the player cashes in, or rolls one of two dice. A high roll adds to `gold`, and a 1
    adds a strike. The last turn pays a jackpot, which a truncated graph does not reach.
    """

    def __init__(self, seed):
        rng = Random(seed)
        self.turn_count, self.strike_limit = rng.randint(5, 8), rng.randint(2, 3)
        self.dice = {"safe": rng.randint(5, 6), "bold": rng.randint(3, 4)}
        self.prizes = {"safe": 1, "bold": rng.randint(2, 3)}
        self.jackpot, self.target = rng.choice([20, 300, -40]), rng.randint(3, 5)
        # Cover no score, a score with a range, an unbounded one, and a counter.
        self.kind = ["goal", "ranged", "unbounded", "counter"][seed % 4]
        self.solve = cache(self.solve)

    def build_text(self):
        actions = {
            name: {
                "let": {"r": f"1d{sides}"},
                "set": {
                    "turn": "turn + 1",
                    "strikes": "strikes + (1 if r == 1 else 0)",
                    "gold": f"gold + ({self.prizes[name]} if r > 2 else 0)",
                },
            }
            for name, sides in self.dice.items()
        }
        is_rich = "strikes == 0" if self.kind == "counter" else f"gold >= {self.target}"
        rules = {
            "hackdsl": 1,
            "inputs": {"turns": self.turn_count},
            "vars": {
                "turn": 0,
                "strikes": 0,
                "gold": {"start": 0, "range": "0..30"} if self.kind == "ranged" else 0,
            },
            "states": {
                "table": {
                    "cases": {
                        "out": {"when": f"strikes == {self.strike_limit}", "go": "bust"},
                        "over": {"when": "turn == turns", "go": f"rich if {is_rich} else poor"},
                    },
                    "actions": actions | {"cash": {"go": "poor"}},
                    "go": "table",
                }
            },
            "outcomes": {"rich": {"win": True}, "poor": {}, "bust": {}},
        }
        if self.kind != "goal":
            rules["score"] = f"gold + ({self.jackpot} if turn == turns else 0)"
        return json.dumps(rules)

    def build_terminal(self, outcome, turns_left, strikes, gold):
        score = 0 if self.kind == "goal" else gold + self.jackpot * (turns_left == 0)
        return Counter({"score": score, outcome: 1, "win": outcome == "rich", f"{strikes}": 1})

    def evaluate_moves(self, turns_left, strikes, gold):
        values = {name: Counter() for name in self.dice}
        for name, sides in self.dice.items():
            for face in range(1, sides + 1):
                successor = self.solve(
                    turns_left - 1, strikes + (face == 1), gold + self.prizes[name] * (face > 2)
                )
                for key, value in successor.items():
                    values[name][key] += Fraction(value, sides)
        return values | {"cash": self.build_terminal("poor", turns_left, strikes, gold)}

    def solve(self, turns_left, strikes=0, gold=0):
        """Return the mean score, and the probability of each outcome and each strike count."""
        if strikes == self.strike_limit:
            return self.build_terminal("bust", turns_left, strikes, gold)
        if not turns_left:
            is_rich = strikes == 0 if self.kind == "counter" else gold >= self.target
            return self.build_terminal("rich" if is_rich else "poor", 0, strikes, gold)
        return max(
            self.evaluate_moves(turns_left, strikes, gold).values(),
            key=lambda values: (values["score"], values["rich"], values["poor"]),
        )


def assert_bounds_hold(result, expected, figures):
    """Check the JSON form of odds or of a distribution against the `expected` figures."""
    if result["exact"]:
        assert {name: Fraction(value) for name, value in figures.items()} == {
            name: expected[name] for name in figures
        }
    for name, (low, high) in result.get("bounds", {}).items():
        assert Fraction(low) <= expected[name] <= Fraction(high), (name, result)


def assert_odds_hold(odds, expected):
    figures = {name: odds[name] for name in ("win", "score") if name in odds}
    assert_bounds_hold(odds, expected, figures | odds["outcomes"])
    if spread := odds.get("of"):
        assert_bounds_hold(spread, expected, spread["outcomes"])
        if spread["exact"] or spread["exact_mean"]:
            mean = sum(strikes * expected[str(strikes)] for strikes in range(4))
            assert Fraction(spread["mean"]) == mean


@pytest.mark.parametrize("seed", SEEDS)
def test_bounds_contain_the_true_value_at_small_budgets(seed):
    game = DiceGame(seed)
    ruleset, expected = hackdsl.loads(game.build_text()), game.solve(game.turn_count)
    expected_moves = game.evaluate_moves(game.turn_count, 0, 0)
    exact_flags = []
    for budget in [*(Random(seed).randint(budget, 2 * budget) for budget in BUDGETS), None]:
        with suppress(hackdsl.LimitError):
            odds = ruleset.odds(of="strikes", budget=budget).to_json()
            assert_odds_hold(odds, expected)
            exact_flags.append(odds["exact"])
        with suppress(hackdsl.LimitError):
            for hint in ruleset.start().hint(budget=budget):
                low, high = hint.bounds or (hint.win, hint.win)
                assert low <= expected_moves[hint.move]["win"] <= high, (budget, hint)
    assert set(exact_flags) == {False, True}


@pytest.mark.parametrize("seed", SEEDS[2::4])
def test_bounds_contain_the_true_value_for_each_varied_setting(seed, tmp_path):
    game, path = DiceGame(seed), tmp_path / "game.hack.yaml"
    path.write_text(game.build_text())
    options = ["--vary", "turns=2,5,8", "--budget", "2500", "--workers", "1", "--json"]
    output = subprocess.check_output([sys.executable, "-m", "hackdsl", "odds", path, *options])
    cells = json.loads(output)
    assert {cell["exact"] for cell in cells} == {False, True}
    for cell in cells:
        assert_odds_hold(cell, game.solve(cell["set"]["turns"]))


def test_each_sampled_value_has_its_own_interval():
    spread = hackdsl.odds("(sum(shuffle(1..20)[0..9]) + 1d20) % 20 == 0", budget=300_000)
    assert not spread.exact
    low, high = map(Fraction, spread.to_json()["intervals"]["true"])
    standard_error = (0.05 * 0.95 / spread.total) ** 0.5
    assert low < 0.05 < high and high - low < 6 * standard_error


@cache
def solve_bandit(pull_count, records=((0, 0), (0, 0))):
    """Return the best mean gold, given each machine's `(hit_count, miss_count)` so far."""

    def evaluate_pull(index):
        hits, misses = records[index]
        weights = {odds: odds**hits * (4 - odds) ** misses for odds in (1, 2, 3)}
        chance = Fraction(sum(odds * weight for odds, weight in weights.items()), 4)
        chance /= sum(weights.values())
        hit_value, miss_value = (
            solve_bandit(pull_count - 1, tuple(sorted([record, records[1 - index]])))
            for record in ((hits + 1, misses), (hits, misses + 1))
        )
        return chance * (1 + hit_value) + (1 - chance) * miss_value

    return max(map(evaluate_pull, (0, 1))) if pull_count else 0


def test_a_truncated_mean_is_estimated_and_not_called_certain():
    expected = solve_bandit(20)
    assert round(float(expected), 3) == 11.452
    odds = hackdsl.loads(TWO_ARMED_BANDIT).odds(settings={"pulls": 20}, budget=50_000)
    low, high = odds.bounds.get("score", (expected, expected))
    assert low <= expected <= high
    assert abs(odds.score - expected) < 2


def test_a_tail_of_negligible_probability_does_not_bound_an_unbounded_score():
    # Thirty explosions have a probability of 4.5e-24, but add about 4,500 to the mean.
    odds = hackdsl.loads("""
hackdsl: 1
vars: {total: 1d6!}
states: {only: {go: done}}
outcomes: {done: {}}
score: 1000000000 * 1000000000 * 1000000000 if total > 180 else total
""").odds()
    assert not odds.exact and "score" not in odds.bounds


def test_a_score_with_a_range_keeps_narrow_bounds_despite_a_truncated_tail():
    odds = hackdsl.loads("""
hackdsl: 1
vars: {total: {start: 0, range: 0..200}}
states: {only: {actions: {wild: {set: {total: 1d6!}}, tame: {set: {total: 4}}}, go: done}}
outcomes: {done: {}}
score: total
""").odds()
    low, high = odds.bounds["score"]
    assert low <= Fraction(21, 5) <= high < low + Fraction(1, 10**6)
