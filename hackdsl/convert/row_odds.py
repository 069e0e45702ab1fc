"""The probability of each row of a table under its dice."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from hackdsl.api.dice import Expression
from hackdsl.diagnostics import HackdslError
from hackdsl.solver.results import Spread
from hackdsl.syntax.ranges import Range, Ranges, get_lower_bound, get_upper_bound

# Ample for the dice of any table, and small enough that an expensive formula fails quickly.
_BUDGET = 2_000_000


class RollOdds:
    """The distribution of a numeric roll, with `values` in ascending order."""

    def __init__(self, distribution: Spread) -> None:
        self.values = sorted(distribution.weights)
        self.is_exact = distribution.exact
        self.is_uniform = self.is_exact and len(set(distribution.weights.values())) == 1
        self._total = distribution.total
        self._cumulative_weights = [
            0,
            *accumulate(map(distribution.weights.__getitem__, self.values)),
        ]

    def _get_index_range(self, interval: Range) -> tuple[int, int]:
        return bisect_left(self.values, get_lower_bound(interval)), bisect_right(
            self.values, get_upper_bound(interval)
        )

    def get_values_in(self, interval: Range) -> Sequence[int]:
        return self.values[slice(*self._get_index_range(interval))]

    def get_probability(self, ranges: Ranges) -> Fraction:
        weight = sum(
            self._cumulative_weights[end] - self._cumulative_weights[start]
            for start, end in map(self._get_index_range, ranges)
        )
        return Fraction(weight, self._total)


def compute_distribution(expression: Expression) -> Spread | None:
    """Return the distribution of `expression`, or None if it can only be estimated."""
    distribution = expression.odds(budget=_BUDGET)
    return None if distribution.error else distribution


@lru_cache(maxsize=64)
def compute_roll_odds(dice: str) -> RollOdds | None:
    """Return the odds of `dice`, or None unless it is a self-contained numeric expression."""
    try:
        distribution = compute_distribution(Expression(dice))
    except HackdslError:
        return None
    return RollOdds(distribution) if distribution and distribution.mean is not None else None
