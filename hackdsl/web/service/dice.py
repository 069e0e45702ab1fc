"""The distribution of a dice expression, bucketed into few enough rows to chart."""

from bisect import bisect_left
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

import hackdsl
from hackdsl.api.arguments import Progress
from hackdsl.solver.results import format_decimal, format_fraction
from hackdsl.values import format_value

_MAX_ROWS = 100
# A tail with a probability of at most 1 / _TAIL_DENOMINATOR may be merged into one row.
_TAIL_DENOMINATOR = 10_000


def compute_odds(
    expression: str, budget: int | None, progress: Progress | None = None
) -> dict[str, Any]:
    distribution = hackdsl.odds(expression, budget=budget, progress=progress)
    weights, is_ordered = distribution.weights, distribution.mean is not None
    values = sorted(weights) if is_ordered else list(distribution.outcomes)
    cumulative_weights = [0, *accumulate(weights[value] for value in values)]

    def build_row(start: int, end: int) -> dict[str, Any]:
        label = format_value(values[start])
        if end - start > 1:
            label = f"{label} to {format_value(values[end - 1])}" if is_ordered else "anything else"
        probability = Fraction(
            cumulative_weights[end] - cumulative_weights[start], distribution.total
        )
        # The truncated mass of an unbounded roll counts as high, so the first `at_least` is 1.
        tail_probability = 1 - Fraction(cumulative_weights[start], distribution.total)
        probabilities = {"chance": probability, "at_least": tail_probability}
        row: dict[str, Any] = {
            "label": label,
            "chance": format_fraction(probability),
            "at_least": format_fraction(tail_probability) if is_ordered else None,
        }
        intervals = {
            name: list(map(format_decimal, interval))
            for name, value in probabilities.items()
            if row[name] and (interval := distribution.get_interval(value))
        }
        return row | ({"intervals": intervals} if intervals else {})

    boundaries = (
        _compute_row_boundaries(cumulative_weights)
        if is_ordered
        else sorted({*range(len(values))[:_MAX_ROWS], len(values)})
    )
    return {
        "exact": distribution.exact,
        "method": distribution.method,
        "mean": None if distribution.mean is None else format_fraction(distribution.mean),
        "deviation": distribution.deviation,
        "rows": [build_row(*bounds) for bounds in pairwise(boundaries)],
    }


def _compute_row_boundaries(cumulative_weights: list[int]) -> list[int]:
    """Return each row's start index, then the end index. `cumulative_weights` starts at 0."""
    value_count, tail_weight = (
        len(cumulative_weights) - 1,
        cumulative_weights[-1] // _TAIL_DENOMINATOR,
    )
    if value_count <= _MAX_ROWS:
        return list(range(value_count + 1))
    first, last = (
        bisect_left(cumulative_weights, tail_weight + 1) - 1,
        bisect_left(cumulative_weights, cumulative_weights[-1] - tail_weight),
    )
    width = -(-(last - first) // _MAX_ROWS)
    return sorted({0, *range(first, last, width), last, value_count})
