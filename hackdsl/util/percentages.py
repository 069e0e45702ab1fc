"""Format probabilities as percentages. Bounds are rounded outwards, so they remain valid."""

from fractions import Fraction
from math import ceil, floor


def format_percent(probability: Fraction | float, decimals: int = 2) -> str:
    """Round to `decimals` digits. Only exactly 0 or 1 is formatted as 0% or 100%."""
    if probability in (0, 1):
        return f"{int(probability) * 100}%"
    nearest, step = round(float(probability) * 100, decimals), 10**-decimals
    sign = "<" if nearest == 0 else ">" if nearest == 100 else ""
    return f"{sign}{min(max(nearest, step), 100 - step):.{decimals}f}%"


def round_down(number: Fraction | float, decimals: int) -> Fraction:
    return Fraction(floor(Fraction(number) * 10**decimals), 10**decimals)


def round_up(number: Fraction | float, decimals: int) -> Fraction:
    return Fraction(ceil(Fraction(number) * 10**decimals), 10**decimals)


def format_lower_bound(low: Fraction | float, decimals: int = 2) -> str:
    return format_percent(round_down(low, decimals + 2), decimals)


def format_upper_bound(high: Fraction | float, decimals: int = 2) -> str:
    return format_percent(round_up(high, decimals + 2), decimals)


def format_percent_interval(
    low: Fraction | float, high: Fraction | float, decimals: int = 2
) -> str:
    return f"{format_lower_bound(low, decimals)} to {format_upper_bound(high, decimals)}"
