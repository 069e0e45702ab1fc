"""Chart the distribution of a value."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, groupby, pairwise
from typing import Any

from hackdsl import Spread
from hackdsl.cli.bars import render_bar
from hackdsl.cli.layout import echo_columns, echo_paragraph, format_headings
from hackdsl.cli.output import TextSegment
from hackdsl.util.bounded_values import BoundedValue, format_short_fraction
from hackdsl.util.decimals import format_mean
from hackdsl.util.percentages import format_percent, format_upper_bound
from hackdsl.values import format_value

TIE_WARNING = "other moves are as good and would change it: add --maximise, --minimise or --tactics"

_MAX_ROWS = 60
_BUCKET_COUNT = 40
_TAIL_DENOMINATOR = 10_000  # A tail whose probability is below 1 / this is merged into one row.


def echo_spread(spread: Spread, show_all_values: bool = False) -> None:
    if spread.mean is None:
        _echo_categorical_spread(spread, show_all_values)
    else:
        _echo_numeric_spread(spread, spread.mean, show_all_values)
    if spread.tied:
        echo_paragraph(f"This rests on a tie, as {TIE_WARNING}.", "warn")
    if spread.exact:
        return
    error_notes = ["the ranges are 95% intervals"] * spread.is_sampled
    if not spread.is_bounded:
        error_notes.append("best play's figures may differ")
    if spread.cut:
        error_notes.append(
            f"what is left out has a chance of {_format_small_probability(spread.cut)} at most"
        )
    echo_paragraph(f"Not exact: {'; '.join([str(spread.method), *error_notes])}.", "warn")


def _format_small_probability(probability: Fraction) -> str:
    """Format an upper bound on `probability`, as a power of ten if it is too small for a
    percentage.
    """
    if probability >= Fraction(1, _TAIL_DENOMINATOR):
        return format_upper_bound(probability)
    bits = probability.denominator.bit_length() - probability.numerator.bit_length() - 1
    return f"1e-{bits * 30102 // 100_000}"


def _format_detail(spread: Spread, weight: int) -> str:
    """Return the exact fraction of `weight`, or else its range if that affects the digits shown."""
    probability = Fraction(weight, spread.total)
    if spread.exact:
        return format_short_fraction(probability)
    bounds = spread.get_bounds(probability) if spread.is_bounded else None
    return BoundedValue(probability, True, False, bounds, spread.get_interval(probability)).detail


def _compute_probability(weight: int, total: int) -> Fraction | float:
    """Return `weight / total`, as a float where possible, because reducing a large fraction is
    slow.
    """
    probability = weight / total
    return Fraction(weight, total) if probability in (0, 1) else probability


def _echo_categorical_spread(spread: Spread, show_all_values: bool) -> None:
    weights = [(format_value(value), spread.weights[value]) for value in spread.outcomes]
    if len(weights) > _MAX_ROWS and not show_all_values:
        omitted = weights[_BUCKET_COUNT:]
        weights[_BUCKET_COUNT:] = [
            (f"{len(omitted):,} others (--all)", sum(weight for _, weight in omitted))
        ]
    max_weight = max((weight for _, weight in weights), default=1)
    rows: list[list[TextSegment]] = [
        [
            format_percent(_compute_probability(weight, spread.total)),
            _format_detail(spread, weight),
            render_bar(weight / max_weight),
            name,
        ]
        for name, weight in weights
    ]
    echo_columns(rows, right_aligned={0, 1})


def _echo_numeric_spread(spread: Spread, mean: Fraction, show_all_values: bool) -> None:
    values, total = sorted(spread.weights), spread.total
    cumulative_weights = [0, *accumulate(spread.weights[value] for value in values)]
    is_grouped = len(values) > _MAX_ROWS and not show_all_values
    buckets = list(
        pairwise(
            _compute_bucket_boundaries(values, cumulative_weights)
            if is_grouped
            else range(len(values) + 1)
        )
    )
    max_weight = max(cumulative_weights[end] - cumulative_weights[start] for start, end in buckets)
    rows = [format_headings("value", "chance", "", "at least", "at most")]
    for start, end in buckets:
        weight = cumulative_weights[end] - cumulative_weights[start]
        name = " to ".join(
            dict.fromkeys([format_value(values[start]), format_value(values[end - 1])])
        )
        percentages = [
            format_percent(_compute_probability(column_weight, total))
            for column_weight in (
                weight,
                cumulative_weights[-1] - cumulative_weights[start],
                cumulative_weights[end],
            )
        ]
        rows.append(
            [
                name,
                percentages[0],
                _format_detail(spread, weight),
                *percentages[1:],
                render_bar(weight / max_weight),
            ]
        )
    echo_columns(rows, right_aligned=range(5))
    bounded_mean = BoundedValue(mean, False, spread.is_mean_exact)
    statistics = [f"Mean {bounded_mean}" + f" ({bounded_mean.detail})" * bool(bounded_mean.detail)]
    if spread.deviation is not None:
        statistics.append(f"spread (standard deviation) {format_mean(spread.deviation)}")
    if is_grouped:
        statistics.append(f"{len(values):,} values, which --all lists")
    echo_paragraph("; ".join(statistics) + ".")


def _compute_bucket_boundaries(
    values: Sequence[Any], cumulative_weights: Sequence[int]
) -> list[int]:
    """Return the row boundaries: one row for each low-probability tail, and equal-width buckets
    between them.
    """
    tail_weight = cumulative_weights[-1] // _TAIL_DENOMINATOR
    first, end = (
        bisect_right(cumulative_weights, tail_weight) - 1,
        bisect_left(cumulative_weights, cumulative_weights[-1] - tail_weight),
    )
    if end - first <= _MAX_ROWS:
        return sorted({0, *range(first, end + 1), len(values)})
    bucket_width = _round_bucket_width(Fraction(values[end - 1] - values[first]) / _BUCKET_COUNT)
    buckets = groupby(range(first, end), lambda index: values[index] // bucket_width)
    return sorted({0, *(next(indices) for _, indices in buckets), end, len(values)})


def _round_bucket_width(minimum: Fraction) -> Fraction | int:
    """Return the smallest of 1, 2 or 5 times a power of ten that is at least `minimum`."""
    power = Fraction(10) ** (len(str(minimum.numerator)) - len(str(minimum.denominator)) - 1)
    width = next(
        power * multiplier
        for multiplier in (1, 2, 5, 10, 20, 50, 100)
        if power * multiplier >= minimum
    )
    return int(width) if width >= 1 else width
