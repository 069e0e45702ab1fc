"""Bound the change in each outcome's probability, given two possibly inexact results."""

from fractions import Fraction
from typing import Literal, NamedTuple

from hackdsl import Odds
from hackdsl.analysis.metrics import get_odds_metric
from hackdsl.util.bounded_values import BoundedValue

Verdict = Literal["within", "inconclusive", "exceeded"]

_UNIT_INTERVAL = Fraction(0), Fraction(1)


class OutcomeChange(NamedTuple):
    name: str
    before: BoundedValue
    after: BoundedValue
    is_unique: bool = True  # False if another equilibrium may have a different probability.
    is_comparable: bool = True  # False if either figure is for random play or a failed search.

    def compute_range(self) -> tuple[Fraction, Fraction]:
        """Return the minimum and maximum of `after - before` that the two ranges allow."""
        if not (self.is_unique and self.is_comparable):
            return Fraction(-1), Fraction(1)
        old_low, old_high = _get_range(self.before)
        new_low, new_high = _get_range(self.after)
        return new_low - old_high, new_high - old_low

    def get_verdict(self, max_change: Fraction | None) -> Verdict | None:
        """Return "exceeded" only if every change in the range is larger than `max_change`."""
        if max_change is None:
            return None
        low, high = self.compute_range()
        if low > max_change or high < -max_change:
            return "exceeded"
        return "within" if -max_change <= low and high <= max_change else "inconclusive"


def _get_range(value: BoundedValue) -> tuple[Fraction, Fraction]:
    if value.is_exact:
        return value.number, value.number
    low, high = value.interval or value.bounds or _UNIT_INTERVAL
    return Fraction(low), Fraction(high)


def list_outcome_changes(before: Odds, after: Odds) -> list[OutcomeChange]:
    """Pair the goal, as `win`, and each outcome. A missing outcome has probability 0."""
    is_pure = not (before.mixed or after.mixed)
    changes = []
    if before.goal or after.goal:
        old_win, new_win = (get_odds_metric(odds, "win", odds.win) for odds in (before, after))
        is_primary = before.score is None and after.score is None
        changes.append(OutcomeChange("win", old_win, new_win, is_pure or is_primary))
    has_goal = bool(changes)
    for name in {**before.outcomes, **after.outcomes}:
        old_value, new_value = (
            get_odds_metric(odds, name, odds.outcomes[name])
            if name in odds.outcomes
            else BoundedValue(Fraction(0), is_probability=True)
            for odds in (before, after)
        )
        label = name + " (outcome)" * (has_goal and name == "win")
        changes.append(OutcomeChange(label, old_value, new_value, is_pure))
    is_comparable = all(
        odds.play != "random" and "unknown" not in odds.qualifiers.values()
        for odds in (before, after)
    )
    return [change._replace(is_comparable=is_comparable) for change in changes]
