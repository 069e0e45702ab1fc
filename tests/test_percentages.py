from fractions import Fraction
from random import Random

import pytest

from hackdsl.util.percentages import format_percent, format_percent_interval


@pytest.mark.parametrize(
    ("probability", "decimal_places", "text"),
    [
        (0, 2, "0%"),
        (1, 2, "100%"),
        (Fraction(2, 3), 2, "66.67%"),
        (Fraction(2, 3), 0, "67%"),
        (Fraction(1, 10**400), 2, "<0.01%"),
        (1 - Fraction(1, 10**400), 1, ">99.9%"),
        (0.0001, 2, "0.01%"),
    ],
)
def test_percent(probability, decimal_places, text):
    assert format_percent(probability, decimal_places) == text


def test_bounds_round_outwards():
    assert format_percent_interval(Fraction(2, 3), Fraction(2, 3)) == "66.66% to 66.67%"
    assert format_percent_interval(Fraction(1, 10**9), 1 - Fraction(1, 10**9)) == "0% to 100%"
    rng = Random(1)
    for _ in range(500):
        low, high = sorted(Fraction(rng.randrange(30_001), 30_000) for _ in range(2))
        decimal_places = rng.randrange(5)
        first, last = (
            Fraction(bound[:-1]) / 100
            for bound in format_percent_interval(low, high, decimal_places).split(" to ")
        )
        step = Fraction(1, 100 * 10**decimal_places)
        assert low - step < first <= low and high <= last < high + step
