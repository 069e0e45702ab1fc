"""Rolls follow the notation, and invalid dice are rejected."""

import random
from fractions import Fraction

import pytest

from hackdsl.diagnostics import LimitError, PlayError
from hackdsl.dice.rolling import (
    FUDGE,
    PERCENTILE,
    build_roller,
    build_total_roller,
    format_dice,
    make_dice,
    make_numbered_die,
    roll_dice,
)
from hackdsl.dice.spec import Die, Modifier
from hackdsl.values import Bag
from tests.dice.reference import parse_dice

HIT, BLANK = Bag([("hit", 1)]), Bag()
SPARK = Die("d[spark]", (BLANK, HIT, Bag([("hit", 1), ("zap", 2)])))
ROLLS = [
    ("3d6", [5, 1, 3], [1, 3, 5], []),
    ("0d6", [], [], []),
    ("4d6 kh3", [5, 1, 3, 6], [3, 5, 6], [1]),
    ("4d6 kl", [5, 1, 3, 6], [1], [0, 2, 3]),
    ("4d6 dh2", [5, 1, 3, 6], [1, 3], [0, 3]),
    ("4d6 dl1", [5, 2, 2, 6], [2, 5, 6], [1]),
    ("2d6 kh0", [5, 1], [], [0, 1]),
    ("2d6 kl0", [5, 1], [], [0, 1]),
    ("2d6 dh0", [5, 1], [1, 5], []),
    ("2d6 kh5", [5, 1], [1, 5], []),
    ("2d6 dh5", [5, 1], [], [0, 1]),
    ("1d6 !", [6, 6, 2], [2, 6, 6], []),
    ("1d6 !!", [6, 6, 2], [14], []),
    ("1d6 !p", [6, 6, 2], [1, 5, 6], []),
    ("1d6 !>=5", [5, 6, 4], [4, 5, 6], []),
    ("2d6 !!", [6, 6, 6, 1, 2], [8, 13], []),
    ("2d6 !! kl1", [6, 3, 2], [3], [0, 2]),
    ("2d6 ro<3", [2, 3, 1], [1, 3], [0]),
    ("2d6 rr<3", [2, 3, 1, 2, 5], [3, 5], [0, 2, 3]),
    ("4d6 min2", [1, 2, 6, 1], [2, 2, 2, 6], []),
    ("4d6 max5", [1, 5, 6, 6], [1, 5, 5, 5], []),
    ("3d6 min3 kh2", [1, 6, 4], [4, 6], [0]),
    ("2d6 ! kh1", [6, 2, 4], [6], [1, 2]),
    ("2d6 kh1 !", [6, 2, 4], [4, 6], [1]),
    ("1d[odd] !", [4, -2], [-2, 4], []),
    ("1d6 !", [6] * 101, [6] * 101, []),
]


@pytest.mark.parametrize(("text", "faces", "pool", "dropped"), ROLLS)
def test_scripted_faces(text, faces, pool, dropped):
    script = iter(faces)
    assert roll_dice(parse_dice(text), lambda die: next(script)) == (tuple(pool), faces, dropped)


@pytest.mark.parametrize("text", [*dict.fromkeys(row[0] for row in ROLLS), "1d20", "2d5000"])
def test_prepared_rollers_roll_the_same_from_the_same_seed(text):
    dice, source = parse_dice(text), random.Random(1).random
    pool = build_roller(dice, random.Random(1).random)
    total = build_total_roller(dice, random.Random(1).random)
    for _ in range(100):
        expected = roll_dice(dice, lambda die: die.faces[int(source() * len(die.faces))]).value
        assert (pool(), total()) == (expected, sum(expected))


def test_symbols_join_into_one_bag():
    script = iter(SPARK.faces)
    expected = Bag([("hit", 2), ("zap", 2)])
    assert roll_dice(make_dice(3, SPARK, ()), lambda die: next(script)).value == expected
    assert build_roller(make_dice(3, SPARK, ()), iter([0.1, 0.5, 0.9]).__next__)() == expected
    assert type(roll_dice(make_dice(0, SPARK, ()), next).value) is Bag


def test_standard_dice():
    assert list(FUDGE.faces) == [-1, 0, 1]
    assert PERCENTILE.faces == make_numbered_die(100).faces == range(1, 101)


@pytest.mark.parametrize("text", ["4d6 kh3", "2dF !>=1 dl", "1d6 ro==1 min2 !!"])
def test_notation_is_as_written(text):
    assert format_dice(parse_dice(text)) == text.replace(" ", "")


@pytest.mark.parametrize(
    ("make_dice", "error", "pattern"),
    [
        (lambda: make_dice(-2, make_numbered_die(6), ()), PlayError, r"-\(2d6\).*\(max\(0,n\)\)d6"),
        (lambda: make_dice(Fraction(3, 2), make_numbered_die(6), ()), PlayError, "1½ dice"),
        (lambda: make_dice(2, FUDGE, (Modifier("kh", Fraction(1, 2)),)), PlayError, "whole"),
        (lambda: make_dice(2, SPARK, (Modifier("kh", 1),)), PlayError, "shows symbols"),
        (lambda: make_numbered_die(0), PlayError, "at least 1 side"),
        (lambda: make_numbered_die(Fraction(5, 2)), PlayError, "2½ sides"),
        (lambda: make_numbered_die(10**9 + 1), LimitError, "sides on a die"),
        (lambda: parse_dice("10001d6"), LimitError, "dice in a roll"),
        (lambda: parse_dice("4d6 dl-1"), PlayError, "cannot drop -1"),
        (lambda: parse_dice("1d1 !"), PlayError, "never ends(.|\n)*write 1"),
        (lambda: parse_dice("1d1000000000 !!>=1"), PlayError, "never ends"),
        (lambda: parse_dice("1d6 rr<7"), PlayError, "never ends"),
        (lambda: parse_dice("1d[odd] rr!=1"), PlayError, "never ends"),
    ],
)
def test_invalid_dice_raise_specific_errors(make_dice, error, pattern):
    with pytest.raises(error, match=pattern):
        make_dice()


@pytest.mark.parametrize("text", ["1d1000000000 rr>1", "10000d100 !>=2"])
def test_extra_dice_are_bounded(text):
    with pytest.raises(LimitError, match="rerolls and explosions"):
        roll_dice(parse_dice(text), lambda die: 50)
    with pytest.raises(LimitError, match="rerolls and explosions"):
        build_total_roller(parse_dice(text), lambda: 0.5)()
