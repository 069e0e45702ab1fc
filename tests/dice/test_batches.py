"""Batched rolls match the distribution from exhaustive enumeration."""

from collections import Counter
from fractions import Fraction
from math import sqrt

import pytest
from numpy.random import default_rng

from hackdsl.dice.batches import roll_batch_counts, roll_batch_totals
from hackdsl.dice.spec import Dice, Die
from tests.dice.reference import enumerate_rolls, limit_explosions, map_distribution, parse_dice

ROLL_COUNT = 70_001


def assert_matches_distribution(batch, probabilities):
    counts = Counter(batch.tolist())
    assert (batch.dtype, len(batch)) == ("int64", ROLL_COUNT)
    assert counts.keys() <= probabilities.keys()
    for value, probability in probabilities.items():
        assert (
            abs(counts[value] - ROLL_COUNT * probability) <= 5 * sqrt(ROLL_COUNT * probability) + 1
        )


@pytest.mark.parametrize(
    "text",
    [
        *["0d6", "1d20", "4dF", "3d[odd]", "4d6 kh3", "5d4 dh dl", "3d4 kh0", "2d6 min2 max5"],
        *["2d4 !", "2d4 !p>=3", "2d4 !! kl", "2d4 kh !", "2d6 ro<3", "3d4 kl2 rr<3", "0d6 !"],
        *["2d4 kh", "3d4 kl", "20d1"],
    ],
)
def test_totals_and_counts(text):
    dice, generator = parse_dice(text), default_rng(5)
    expected = enumerate_rolls(dice)
    with limit_explosions(2):
        assert_matches_distribution(
            roll_batch_totals(dice, ROLL_COUNT, generator), map_distribution(expected, sum)
        )
        hits = map_distribution(expected, lambda pool: sum(face >= 3 for face in pool))
        assert_matches_distribution(roll_batch_counts(dice, (">=", 3), ROLL_COUNT, generator), hits)


def test_what_cannot_be_vectorised_exactly_is_declined():
    huge_dice = Dice(4, Die("d[vast]", (1, 2**62)))
    for dice in (
        parse_dice("2d6 ! kh1"),
        parse_dice("2d[half]"),
        parse_dice("1d1000000 rr>1"),
        huge_dice,
    ):
        assert roll_batch_totals(dice, 10, default_rng(0)) is None
    assert roll_batch_counts(parse_dice("2d6"), (">", Fraction(5, 2)), 10, default_rng(0)) is None
