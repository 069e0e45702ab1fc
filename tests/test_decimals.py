"""Means are printed to at least four significant digits."""

from fractions import Fraction

import pytest

from hackdsl.util.decimals import format_mean, format_mean_interval


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        (-0.046556, "-0.04656"),
        (Fraction(1, 3), "0.3333"),
        (Fraction(7, 2), "3.5"),
        (15.66172, "15.662"),
        (1200, "1200"),
        (0, "0"),
        (1.23456e-9, "1.235e-09"),
        (10**400, "1" + "0" * 400),
    ],
)
def test_format_mean(number, expected):
    assert format_mean(number) == expected


def test_an_interval_is_rounded_outwards():
    assert format_mean_interval(-0.0465549, -0.0465541) == "-0.04656 to -0.04655"
