"""Lists of independent rolls are convolved. Compare the results with plain enumeration."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import hackdsl


def roll_all(*sides):
    return list(product(*(range(1, side_count + 1) for side_count in sides)))


TWO_DICE, BEST_TWO = list(map(sum, roll_all(2, 3))), [sum(r) - min(r) for r in roll_all(2, 2, 2)]
# Each list's text, and its equally likely values.
LISTS = {
    "[1d2 + 1d3 for i in 1..3]": list(product(TWO_DICE, repeat=3)),
    "[3d2kh2 for i in 1..3]": list(product(BEST_TWO, repeat=3)),
    "[1d(i) for i in 2..5]": roll_all(2, 3, 4, 5),
    "[1d4, 3, 1d4, 1d2 + 1d3]": list(product(range(1, 5), [3], range(1, 5), TWO_DICE)),
    "([1d3 for i in 1..2] + [2, 1d4])": [(a, b, 2, c) for a, b, c in roll_all(3, 3, 4)],
    "[x + 1d2 for x in 3d3]": [
        (a + d, b + e, c + f) for a, b, c, d, e, f in roll_all(3, 3, 3, 2, 2, 2)
    ],
    "[x + 1d2 for x in 3d3kh2]": [
        (sorted(r[:3])[1] + r[3], max(r[:3]) + r[4]) for r in roll_all(3, 3, 3, 2, 2)
    ],
    "[1d3 for i in 1..1d2 + 1]": [r[1 : r[0] + 2] for r in roll_all(2, 3, 3, 3)],
    "([1, 1d2] + [1d3 for i in 1..2 if 1d2 == 1])": [
        (1, a, *[b][: c == 1], *[d][: e == 1]) for a, b, c, d, e in roll_all(2, 3, 2, 3, 2)
    ],
    "[1d4 / 2 for i in 1..3]": [[Fraction(face, 2) for face in r] for r in roll_all(4, 4, 4)],
}
READS = {
    "max(L)": max,
    "min(L)": min,
    "sum(L)": sum,
    "len(L)": len,
    "sort(L)[-2]": lambda items: sorted(items)[-2],
    "sort(L)[0]": min,
    "sum(sort(L)[-2..-1])": lambda items: sum(sorted(items)[-2:]),
    "sum(sort(L)[-1..0])": lambda items: max(items) + min(items),
    "sort(L)": lambda items: tuple(sorted(items)),
    "count(L >= 3)": lambda items: sum(item >= 3 for item in items),
    "count(y > 2 for y in L)": lambda items: sum(item > 2 for item in items),
    "all(y > 1 for y in L)": lambda items: all(item > 1 for item in items),
}


def compute_probabilities(results):
    counts = Counter(results)
    return {value: Fraction(count, counts.total()) for value, count in counts.items()}


def compute_function_odds(lets, value):
    ruleset = hackdsl.loads(
        f"hackdsl: 1\nfunctions:\n  result:\n    let: {lets}\n    value: {value}\n"
    )
    return ruleset.expression("result").odds()


@pytest.mark.parametrize("text", LISTS)
def test_each_read_of_a_list(text):
    for read_text, read in READS.items():
        spread = hackdsl.odds(read_text.replace("L", text))
        assert spread.outcomes == compute_probabilities(map(read, LISTS[text])), read_text


@pytest.mark.parametrize("text", LISTS)
def test_several_reads_of_a_named_list(text):
    spread = compute_function_odds(
        {"stats": text}, "100 * max(stats) + sum(stats) + count(stats > 2)"
    )
    assert spread.outcomes == compute_probabilities(
        100 * max(items) + sum(items) + sum(item > 2 for item in items) for items in LISTS[text]
    )


def test_order_is_kept_where_it_is_read():
    spread = compute_function_odds({"stats": "[1d(i) for i in 2..4]"}, "stats[0] - stats[2]")
    assert spread.outcomes == compute_probabilities(a - c for a, _, c in roll_all(2, 3, 4))


def test_a_count_against_a_rolled_limit():
    spread = hackdsl.odds("count([1d4 for i in 1..3] > max([1d3, 1d3]))")
    assert spread.outcomes == compute_probabilities(
        sum(face > max(r[3:]) for face in r[:3]) for r in roll_all(4, 4, 4, 3, 3)
    )


@pytest.mark.parametrize(
    ("text", "expected_mean"),
    [
        ("max([4d6kh3 for i in 1..6])", 15.662),
        ("sum([4d6kh3 for i in 1..6])", 73.468),
        ("sort([4d6kh3 for i in 1..6])[-2]", 14.174),
    ],
)
def test_six_ability_scores_fit_a_small_budget(text, expected_mean):
    spread = hackdsl.odds(text, budget=20_000)
    assert spread.exact and round(float(spread.mean), 3) == expected_mean


@pytest.mark.parametrize(
    "value", ["count(ours > max(theirs))", "count(die > max(theirs) for die in ours)"]
)
def test_each_die_against_the_best_of_a_later_pool(value):
    small = compute_function_odds({"ours": "3d4", "theirs": "2d4"}, value)
    assert small.outcomes == compute_probabilities(
        sum(face > max(r[3:]) for face in r[:3]) for r in roll_all(4, 4, 4, 4, 4)
    )
    large = compute_function_odds({"ours": "5d20", "theirs": "5d20"}, value)
    expected_mean = 5 * sum(Fraction(face - 1, 20) ** 5 for face in range(1, 21)) / 20
    assert large.exact and large.mean == expected_mean
