"""Parse targets such as `70%` or `stress=3..5`, and read their figures from a result."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias

from hackdsl import limits
from hackdsl.analysis import metrics
from hackdsl.diagnostics import InputError, quote_text
from hackdsl.ir.domains import match_name
from hackdsl.solver.results import NONTERMINATING_OUTCOME, Odds, Spread, Tally
from hackdsl.syntax.scalars import parse_number
from hackdsl.util.bounded_values import BoundedValue

Result: TypeAlias = Odds | Tally | Spread

_MAX_MAGNITUDE = 10**100  # Distances are floats, which must not overflow.
_SYNTAX_HINT = "write 65%, 60%..70%, OUTCOME=20%, score=12 or EXPR=3..5"


class Target(NamedTuple):
    text: str
    # "default" is the probability of the test `name`, if that is a test, and else of the goal.
    kind: Literal["default", "win", "score", "outcome", "measure"]
    name: str
    low: Fraction
    high: Fraction

    def get_metric(self, result: Result) -> BoundedValue:
        """Return the figure that this target is for. Raise `InputError` if there is none."""
        metric = self._find_metric(result)
        if metric is None or (self.kind == "default" and not metric.is_probability):
            message = f"the aim {quote_text(self.text)} names no chance or mean here"
            hint = "name a test or a number, as in `hurt=20%` or `score=12`"
            if isinstance(result, Spread):
                hint = "ask for a test, such as `... >= 10`, or aim at a mean, as in `mean=7`"
            raise InputError("bad-value", message, hint=hint)
        if metric.is_probability and not 0 <= self.low <= self.high <= 1:
            message = f"the aim {quote_text(self.text)} is for a chance, and is not from 0 to 1"
            raise InputError("bad-value", message, hint="write a chance as 65% or 0.65")
        if not metric.is_probability and self.text.endswith("%"):
            message = f"the aim {quote_text(self.text)} is for a mean, and cannot be a percentage"
            raise InputError("bad-value", message, hint="for a chance, name a test: `x >= 3=40%`")
        return metric

    def _find_metric(self, result: Result) -> BoundedValue | None:
        if isinstance(result, Spread):
            is_supported = self.kind == "default" or self.name == "mean"
            return metrics.get_spread_metric(result) if is_supported else None
        if self.kind == "score":
            return metrics.get_score_metric(result)
        if self.kind == "outcome":
            is_possible = self.name in result.outcomes
            zero = BoundedValue(Fraction(0), is_probability=True)
            return metrics.get_outcome_metric(result, self.name) if is_possible else zero
        spread = result.measures.get(self.name) if self.kind != "win" else None
        metric = metrics.get_spread_metric(spread) if spread else None
        is_measure = self.kind == "measure" or (metric and metric.is_probability)
        return metric if is_measure else metrics.get_win_metric(result)

    def compute_distance(
        self, low: Fraction | float, high: Fraction | float, is_probability: bool
    ) -> float:
        """Return the gap to [`low`, `high`]. A mean's is relative to the target's magnitude."""
        scale = 1 if is_probability else max(abs(self.low), abs(self.high)) or 1
        return float(min(_MAX_MAGNITUDE, max(0, self.low - high, low - self.high) / scale))


def parse_targets(
    texts: Sequence[str], scene: Mapping[str, Any], measure: str = ""
) -> list[Target]:
    """Parse `texts` for the described `scene`. A bare chance is that of `measure`, if a test."""
    limits.MEASURES.check(len(texts))
    outcomes = [*(outcome["name"] for outcome in scene["outcomes"]), NONTERMINATING_OUTCOME]
    return [_parse_target(text.strip(), outcomes, measure) for text in texts]


def list_measures(targets: Iterable[Target]) -> list[str]:
    """Return the expressions that must be measured at the end of the game."""
    return [target.name for target in targets if target.kind == "measure"]


def _parse_target(text: str, outcomes: Sequence[str], measure: str) -> Target:
    name, _, range_text = map(str.strip, text.rpartition("="))
    parts = range_text.split("..")
    denominator = 100 if range_text.endswith("%") else 1
    numbers = [
        Fraction(number, 100 if "%" in part else denominator)
        for part in parts
        if (number := parse_number(part.strip().removesuffix("%").strip())) is not None
        and -_MAX_MAGNITUDE < number < _MAX_MAGNITUDE
    ]
    is_valid = len(numbers) == len(parts) <= 2 and not name.endswith(("<", ">", "=", "!"))
    if not is_valid or not (name or 0 <= min(numbers) <= max(numbers) <= 1):
        raise InputError("bad-value", f"{quote_text(text)} is not an aim", hint=_SYNTAX_HINT)
    low, high = min(numbers), max(numbers)
    if not name:
        return Target(text, "default", measure, low, high)
    if name == "win":
        return Target(text, "win", name, low, high)
    if outcome := match_name(name, outcomes) if name.replace(" ", "_").isidentifier() else None:
        return Target(text, "outcome", outcome, low, high)
    return Target(text, "score" if name == "score" else "measure", name, low, high)
