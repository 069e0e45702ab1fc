"""Format means as decimals, to at least four significant digits."""

from fractions import Fraction
from math import floor, log10

from hackdsl.util.percentages import round_down, round_up

_SIGNIFICANT_DIGITS = 4
_MAX_FIXED_POINT = 10**12
_MIN_FIXED_POINT = 1e-6


def _count_decimals(number: Fraction | float, min_decimals: int) -> int:
    if not number or not -_MAX_FIXED_POINT < number < _MAX_FIXED_POINT:
        return min_decimals
    magnitude = abs(float(number)) or 1
    return max(min_decimals, _SIGNIFICANT_DIGITS - 1 - floor(log10(magnitude)))


def format_mean(number: Fraction | float, min_decimals: int = 3) -> str:
    """Round to at least `min_decimals` decimals, and omit trailing zeros."""
    if not -_MAX_FIXED_POINT < number < _MAX_FIXED_POINT:
        return str(round(number))
    if abs(float(number)) < _MIN_FIXED_POINT:
        return f"{float(number):.{_SIGNIFICANT_DIGITS}g}"
    text = f"{float(number):.{_count_decimals(number, min_decimals)}f}"
    return text.rstrip("0").removesuffix(".")


def format_mean_interval(
    low: Fraction | float, high: Fraction | float, min_decimals: int = 3
) -> str:
    """Round outwards, so that the interval remains valid."""
    decimals = _count_decimals(max(-Fraction(low), Fraction(high)), min_decimals)
    endpoints = round_down(low, decimals), round_up(high, decimals)
    return " to ".join(format_mean(endpoint, min_decimals) for endpoint in endpoints)
