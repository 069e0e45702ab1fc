"""The search against a brute-force grid, and what it concludes from weak figures."""

from fractions import Fraction
from itertools import product
from math import exp
from random import Random

import pytest

import hackdsl
from hackdsl import InputError, Odds
from hackdsl.analysis.tuning.axes import Axis
from hackdsl.analysis.tuning.conclusion import conclude_search
from hackdsl.analysis.tuning.search import Search
from hackdsl.analysis.tuning.targets import parse_targets


def make_odds(win, score=None, **fields):
    return Odds(Fraction(win), {}, ("won",), score=score and Fraction(score), **fields)


def make_found_odds(win):
    win = Fraction(win)
    qualifiers = {"win": "at least" if win else "unknown"}
    ranges = {"bounds": {"win": (win, 1)}, "intervals": {"win": (win, win)}}
    return make_odds(win, method="sampled", play="found", qualifiers=qualifiers, **ranges)


def run_search(sizes, compute_odds, *aims, unordered_index=None):
    axes = [
        Axis(f"x{index}", range(size), index != unordered_index) for index, size in enumerate(sizes)
    ]
    search = Search(
        axes,
        parse_targets(aims, {"outcomes": []}),
        lambda grid: [compute_odds(*settings.values()) for settings in grid],
    )
    search.run()
    return conclude_search(search)


def make_logistic(rng, sizes):
    weights = [rng.choice([-1, 1]) * rng.uniform(2, 8) / size for size in sizes]
    return lambda *point: (
        1
        / (
            1
            + exp(sum(w * (x - size / 2) for w, x, size in zip(weights, point, sizes, strict=True)))
        )
    )


@pytest.mark.parametrize("sizes", [(5000,), (40, 40), (9, 9, 9), (5, 5, 5, 4)])
@pytest.mark.parametrize("seed", range(3))
def test_the_search_matches_a_full_grid(sizes, seed):
    rng = Random(seed)
    compute_win, percent = make_logistic(rng, sizes), rng.randint(20, 80)
    tuning = run_search(sizes, lambda *point: make_odds(compute_win(*point)), f"{percent}%")
    gaps = [abs(compute_win(*point) - percent / 100) for point in product(*map(range, sizes))]
    assert abs(tuning.result.win - percent / 100) == pytest.approx(min(gaps), abs=5e-5)
    assert tuning.tried < len(gaps)


@pytest.mark.parametrize("seed", range(6))
def test_two_aims_match_a_full_grid(seed):
    rng, sizes = Random(seed), (30, 30)
    compute_win, compute_score = make_logistic(rng, sizes), make_logistic(rng, sizes)

    def compute_loss(*point):
        win_gap = abs(compute_win(*point) - 0.7)
        score_gap = max(0, 3 - 10 * compute_score(*point), 10 * compute_score(*point) - 5) / 5
        return win_gap > 0.025 or score_gap > 0, win_gap**2 + score_gap**2

    def compute_odds(*point):
        return make_odds(compute_win(*point), 10 * compute_score(*point))

    tuning = run_search(sizes, compute_odds, "70%", "score=3..5")
    is_missed, loss = min(compute_loss(*point) for point in product(*map(range, sizes)))
    assert compute_loss(*tuning.settings.values()) == (is_missed, pytest.approx(loss, abs=1e-8))


def test_a_peak_inside_the_range_is_found():
    tuning = run_search([1000], lambda x: make_odds(max(0, 1 - abs(x - 300) / 100)), "100%")
    assert tuning.settings == {"x0": 300}


def test_every_option_of_an_unordered_axis_is_searched():
    def compute_odds(option, x):
        return make_odds(Fraction(x + 600 * (option == 1), 1000))

    tuning = run_search([5, 200], compute_odds, "70%", unordered_index=0)
    assert tuning.settings == {"x0": 1, "x1": 100}


def test_many_axes_are_searched_by_coordinate_descent():
    tuning = run_search([10] * 12, lambda *point: make_odds(Fraction(sum(point), 108)), "25%")
    assert sum(tuning.settings.values()) == 27


@pytest.mark.parametrize(
    ("aims", "statuses", "note"),
    [
        (["95%"], ["outside"], "outside the range, of 10.00% to 70.00%"),
        (["30%"], ["missed"], "falls between settings: this is 20.00 points off"),
        (["70%", "score=1"], ["conflict", "met"], "cannot be met with the others"),
    ],
)
def test_a_missed_aim_is_explained(aims, statuses, note):
    tuning = run_search([2], lambda x: make_odds(["0.1", "0.7"][x], [1, 9][x]), *aims)
    assert [report.status for report in tuning.aims] == statuses
    assert note in tuning.notes[0]


@pytest.mark.parametrize(
    ("other_odds", "expected"),
    [
        (make_found_odds(0), None),
        (make_found_odds("0.05"), None),
        (make_found_odds("0.6")._replace(play="random"), None),
        (make_found_odds("0.61"), {"x0": 1}),
    ],
)
def test_a_sure_win_is_not_picked_over_a_figure_that_could_be_nearer(other_odds, expected):
    assert run_search([2], lambda x: [make_odds(1), other_odds][x], "60%").settings == expected


def test_tune_aims_at_a_chance_and_a_mean():
    ruleset = hackdsl.loads("""
hackdsl: 1
inputs: {need: {range: 1..100, default: 50}, price: {range: 1..20, default: 1}}
vars: {roll_total: 1d100, stress: price * 1d3}
states: {start: {go: won if roll_total >= need else lost}}
outcomes: {won: {win: true}, lost: {}}
""")
    tuning = ruleset.tune(vary={"need": None, "price": "1..20"}, aim=["70%", "stress=3..5"])
    assert tuning.settings == {"need": 31, "price": 2}
    assert [report.value for report in tuning.aims] == [Fraction(7, 10), 4]
    assert ruleset.tune(vary={"need": [10, 20]}, aim="lost=20%").settings == {"need": 20}
    for aim in "65", "stress>=3", "stress=40%", "lost=20", "score=1":
        with pytest.raises(InputError):
            ruleset.tune(vary={"need": [10]}, aim=aim)
