from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations, product
from math import comb
from pathlib import Path

import pytest

import hackdsl
from hackdsl.engine.formulas import evaluate_formula
from hackdsl.limits import Budget
from hackdsl.solver.explore.formula.codes import decode_fraction
from hackdsl.solver.explore.formula.enumeration import FormulaEnumerator

DATA = Path(__file__).parents[1] / "data"

PENNIES = """
hackdsl: 1
seats: [hider, seeker]
vars:
  coin: {start: 0, secret: [hider]}
states:
  hide:
    to: hider
    actions:
      put: {args: {side: 1..2}, set: {coin: side}, go: seek}
  seek:
    seat: seeker
    actions:
      call: {args: {side: 1..2}, go: caught if side == coin else safe}
outcomes:
  safe: {win: true}
  caught: {}
"""
COUNTING = """
hackdsl: 1
vars:
  notch: {start: 1d3, secret: true}
  guesses: 0
states:
  dial:
    set: {guesses: guesses + 1}
    say: This is guess {guesses}.
    actions:
      guess:
        args: {number: 1..3}
        go: opened if number == notch else dial
outcomes:
  opened: {win: true}
"""
SIXES = """
hackdsl: 1
vars: {turns: 0}
states:
  try:
    set: {turns: turns + 1}
    go: done if 1d6 == 6 else try
outcomes:
  done: {win: true}
"""


@pytest.mark.parametrize(
    ("text", "dice", "evaluate_faces"),
    [
        ("2d6 - 1d4", [6, 6, 4], lambda a, b, c: a + b - c),
        ("max(1d4, 1d6) * 2", [4, 6], lambda a, b: max(a, b) * 2),
        ("count(3d4 >= 1d3)", [4, 4, 4, 3], lambda *d: sum(face >= d[3] for face in d[:3])),
        ("1d6 / 1d2", [6, 2], Fraction),
        ("(2d6) > 7", [6, 6], lambda a, b: a + b > 7),
        ("sort(3d4)[1]", [4, 4, 4], lambda *d: sorted(d)[1]),
        ("sum(1d3 for i in 1..3)", [3, 3, 3], lambda *d: sum(d)),
        ("1d4 if 1d2 == 1 else 1d6", [2, 4, 6], lambda a, b, c: b if a == 1 else c),
        ("6 in 2d6", [6, 6], lambda *d: 6 in d),
        ("max(3d6) - min(2d4)", [6, 6, 6, 4, 4], lambda *d: max(d[:3]) - min(d[3:])),
    ],
)
def test_expression_against_every_roll(text, dice, evaluate_faces):
    counts = Counter(
        evaluate_faces(*faces) for faces in product(*(range(1, sides + 1) for sides in dice))
    )
    expected = {value: Fraction(count, counts.total()) for value, count in counts.items()}
    distribution = hackdsl.odds(text)
    assert distribution.exact
    assert distribution.outcomes == expected
    sample_counts = Counter(hackdsl.rolls(text, 4000, seed=1).tolist())
    assert all(
        abs(sample_counts[value] / 4000 - probability) < 0.04
        for value, probability in expected.items()
    )
    assert sample_counts.keys() <= expected.keys()


def test_at_least_and_at_most():
    two_dice = hackdsl.odds("2d6")
    assert (two_dice.at_least(10), two_dice.at_most(3)) == (Fraction(6, 36), Fraction(3, 36))


def test_a_hand_of_cards_is_hypergeometric():
    aces = hackdsl.odds("count(draw([rank for rank in 1..13 for suit in 1..4], 5) == 1)").outcomes
    assert aces == {n: Fraction(comb(4, n) * comb(48, 5 - n), comb(52, 5)) for n in range(5)}


def test_exploding_dice_report_the_truncated_probability():
    distribution = hackdsl.odds("d6!")
    assert not distribution.exact
    assert 0 < distribution.cut < 1e-12
    assert distribution.outcomes[7] == Fraction(1, 36)
    assert sum(distribution.outcomes.values()) + distribution.cut == 1


def test_an_expression_past_the_budget_is_sampled():
    # `reverse` reads the order of the list, so its items must be enumerated.
    text = "count(reverse([1d2 for i in 1..40]) == 1) >= 20"
    distribution = hackdsl.odds(text, budget=300_000)
    expected = Fraction(sum(comb(40, n) for n in range(20, 41)), 2**40)
    assert "estimated" in distribution.method
    assert abs(distribution.outcomes[True] - expected) <= distribution.error


def test_probabilities_with_many_digits_are_serialised():
    assert len(hackdsl.odds("(max(6000d10)) == 10").to_json()["outcomes"]["true"]) > 12_000


def test_opposed_secrets_get_a_mixed_strategy():
    pennies = hackdsl.loads(PENNIES)
    odds = pennies.odds()
    assert (odds.exact, odds.mixed, odds.win) == (True, True, Fraction(1, 2))
    assert [hint.share for hint in pennies.start().hint()] == [Fraction(1, 2)] * 2


def test_a_counter_that_is_only_shown_is_not_explored():
    odds = hackdsl.loads(COUNTING).odds(of="guesses", budget=50_000)
    assert (odds.exact, odds.win) == (True, 1)
    assert odds.of.outcomes == dict.fromkeys([1, 2, 3], Fraction(1, 3))


def test_an_unbounded_measure_is_truncated_and_labelled():
    odds = hackdsl.loads(SIXES).odds(of="turns")
    assert (odds.exact, odds.of.exact) == (True, False)
    assert float(odds.of.outcomes[2]) == pytest.approx(5 / 36)
    assert float(odds.of.mean) == pytest.approx(6)


@pytest.mark.parametrize("budget", [1, 3_000, 100_000])
def test_past_the_budget_the_exact_value_is_within_the_bounds(budget):
    odds = hackdsl.load("keys-and-locks").odds(budget=budget)
    low, high = odds.bounds["win"]
    assert not odds.exact
    assert low <= Fraction(13091, 20000) <= high
    assert low <= odds.win <= high


def test_another_goal_changes_the_play():
    assert hackdsl.load(DATA / "vault.hack.yaml").odds(goal=["opened"]).win == Fraction(3, 4)


def test_counts_are_the_same_on_any_number_of_cores(monkeypatch):
    monkeypatch.setattr("hackdsl.analysis.simulation._PARALLEL_THRESHOLD_SECONDS", 0)
    vault = hackdsl.load(DATA / "vault.hack.yaml")
    serial, parallel = (
        vault.simulate(games=6500, seed=3, mistakes=0.2, workers=worker_count)
        for worker_count in (1, 3)
    )
    assert serial == parallel
    assert vault.simulate(games=6500, seed=3, policy="random").wins < serial.wins < 6500 * 19 / 24


def enumerate_values(numbers):
    if len(numbers) == 1:
        return set(numbers)
    values = set()
    for (i, a), (j, b) in permutations(enumerate(numbers), 2):
        rest = [number for index, number in enumerate(numbers) if index not in (i, j)]
        is_undefined = a is None or b is None
        results = [None] if is_undefined else [a + b, a - b, a * b, Fraction(a) / b if b else None]
        for result in results:
            values |= enumerate_values([*rest, result])
    return values


@pytest.mark.parametrize("numbers", [*combinations([0, 1, 1, 6, 9], 3), (0, 3, 3, 8), (1, 3, 4, 6)])
def test_formula_values_against_every_calculation(numbers):
    calculations = FormulaEnumerator(Budget())
    codes = calculations.compute_codes(numbers).tolist()
    assert set(map(decode_fraction, codes)) == enumerate_values(numbers)
    for code in codes[::7]:
        assert evaluate_formula(
            calculations.format_code(numbers, code), numbers
        ) == decode_fraction(code)
