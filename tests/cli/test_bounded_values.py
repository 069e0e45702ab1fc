"""An estimate is formatted with enough decimal places to lie within its interval."""

from fractions import Fraction

from hackdsl.util.bounded_values import BoundedValue


def test_a_narrow_interval_gets_a_second_decimal_place():
    assert str(BoundedValue(Fraction("0.99946"), True, False, None, (0.9994, 0.9995))) == "~99.95%"
    assert str(BoundedValue(Fraction("0.8371"), True, False, None, (0.832, 0.842))) == "~83.7%"
