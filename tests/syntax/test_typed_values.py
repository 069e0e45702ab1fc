"""Parse user input: numbers, booleans, table ranges and players' formulas."""

import random
from fractions import Fraction

import pytest

from hackdsl.diagnostics import MoveError, Source
from hackdsl.syntax.formulas import parse_formula
from hackdsl.syntax.ranges import IntervalSet, find_overlaps, format_ranges, parse_ranges
from hackdsl.syntax.scalars import parse_boolean, parse_number
from tests.syntax.outline import format_tree


def test_numbers():
    texts = ["3", "+3", "-2", "−2", " 08 ", "0.5", "7/2", "3½", "-3½", "¾", "4/2"]
    half = Fraction(1, 2)
    expected = [3, 3, -2, -2, 8, half, 7 * half, 7 * half, -7 * half, Fraction(3, 4), 2]
    assert list(map(parse_number, texts)) == expected
    assert type(parse_number("2.0")) is int


@pytest.mark.parametrize("text", ["", "-", "1/0", "1e9", "1,5", "1_0", "nan", "²", "9" * 1_001])
def test_not_numbers(text):
    assert parse_number(text) is None


def test_booleans():
    assert list(map(parse_boolean, ["true", "YES", "On"])) == [True] * 3
    assert list(map(parse_boolean, ["False", "no", "OFF"])) == [False] * 3
    assert list(map(parse_boolean, ["1", "", "maybe"])) == [None] * 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("01–02", [(1, 2)]),
        ("1‒50", [(1, 50)]),
        ("97-00", [(97, 100)]),
        ("00", [(100, 100)]),
        ("00-05", [(0, 5)]),
        ("10+", [(10, None)]),
        ("≤2", [(None, 2)]),
        ("6-", [(None, 6)]),
        ("<3", [(None, 2)]),
        ("12 or more", [(12, None)]),
        ("0", [(0, 0)]),
        ("−1", [(-1, -1)]),
        ("-4--2", [(-4, -2)]),
        ("-4 - -2", [(-4, -2)]),
        ("1..3", [(1, 3)]),
        ("1, 3, 5", [(1, 1), (3, 3), (5, 5)]),
    ],
)
def test_ranges(text, expected):
    assert list(parse_ranges(text)) == expected
    assert list(parse_ranges(format_ranges(expected))) == expected


@pytest.mark.parametrize("text", ["", "plain", "1:30", "1.5", "1-2-3", "2nd", "9" * 5_000])
def test_names_are_not_ranges(text):
    assert parse_ranges(text) is None


def expand_ranges(ranges):
    return {
        number
        for low, high in ranges
        for number in range(-9 if low is None else low, 30 if high is None else high + 1)
    }


def test_range_arithmetic_agrees_with_sets():
    rng = random.Random(3)

    def generate_range():
        low = rng.randint(0, 14)
        return rng.choice([(low, low + rng.randint(0, 4))] * 8 + [(None, low), (low, None)])

    for _ in range(500):
        covered, candidate = [generate_range() for _ in range(rng.randint(0, 4))], generate_range()
        assert expand_ranges(IntervalSet(covered).find_uncovered([candidate])) == expand_ranges(
            [candidate]
        ) - expand_ranges(covered)
        overlapping_pairs = list(find_overlaps((interval, interval) for interval in covered))
        assert bool(overlapping_pairs) == (
            sum(len(expand_ranges([interval])) for interval in covered)
            > len(expand_ranges(covered))
        )
        for first, second, intersection in overlapping_pairs:
            assert expand_ranges([intersection]) == expand_ranges([first]) & expand_ranges([second])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("6*5+7+1", "(((6 * 5) + 7) + 1)"),
        ("6x5 X 4×3⨯2", "((((6 * 5) * 4) * 3) * 2)"),
        ("5 ÷ (7 − 6 – 1) ＋ 2", "((5 / ((7 - 6) - 1)) + 2)"),
        ("7", "7"),
    ],
)
def test_formula(text, expected):
    assert format_tree(parse_formula(Source("move", text))) == expected


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("-1+2", 1),
        ("2*-1", 3),
        ("2^3", 2),
        ("2**3", 2),
        ("1 7", 3),
        ("2(3)", 2),
        ("2d6", 2),
        ("5%2", 2),
        ("(1+2", 1),
        ("1+", 2),
        ("()", 2),
        ("", 1),
        ("1+" * 200 + "1", 1),
    ],
)
def test_formula_errors(text, column):
    with pytest.raises(MoveError) as caught:
        parse_formula(Source("move", text))
    assert caught.value.diagnostics[0].span.column == column
