"""Compare an example's expected odds and means with the solver's results."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from hackdsl.analysis.odds_query import OddsQuery, resolve_query
from hackdsl.diagnostics import Diagnostic, InputError, quote_text
from hackdsl.encounters.compiled_ruleset import CompiledRuleset
from hackdsl.encounters.encounter import Encounter
from hackdsl.ir.domains import resolve_name
from hackdsl.limits import Budget
from hackdsl.model.definitions import Example, LocatedString
from hackdsl.runtime.setup import Setting
from hackdsl.solver.evaluate.odds import compute_scene_odds
from hackdsl.solver.results import (
    NONTERMINATING_OUTCOME,
    TRIVIAL_BOUNDS,
    Bounds,
    Spread,
    format_decimal,
    format_fraction,
)
from hackdsl.syntax.scalars import parse_number
from hackdsl.util.percentages import (
    format_lower_bound,
    format_percent,
    format_upper_bound,
    round_down,
    round_up,
)

_NO_SCORE_HINT = "add a `score` to the rules, or `maximise` or `minimise` to the example"
# A truncated tail this small changes a mean by less than any precision that an example uses.
_TOLERANCE = Fraction(1, 10**9)


class _ComputedValue(NamedTuple):
    description: str
    value: Fraction
    bounds: Bounds | None  # None if the value has no proven bounds.
    is_probability: bool
    method: str | None

    def check_against(self, expected: LocatedString) -> Diagnostic | None:
        minimum, maximum = _parse_expected_bounds(expected, self.is_probability)
        if self.bounds and minimum <= self.bounds[0] and self.bounds[1] <= maximum:
            return None
        message = f"{self.description} is {self}, not {expected.text[:60]}"
        return Diagnostic("example-failed", message, expected.span, self.method)

    def __str__(self) -> str:
        decimal_digits = (
            format_percent(self.value, 4)
            if self.is_probability
            else format_decimal(round(self.value, 6))
        )
        if self.bounds is None:
            return f"only estimated, at {decimal_digits}"
        low, high = self.bounds
        if low == high:
            exact_text = format_fraction(self.value)
            return (
                decimal_digits
                if len(exact_text) >= 30 or exact_text == decimal_digits
                else f"{decimal_digits} ({exact_text})"
            )
        if self.is_probability:
            return f"between {format_lower_bound(low, 4)} and {format_upper_bound(high, 4)}"
        return (
            f"between {format_decimal(round_down(low, 6))} and {format_decimal(round_up(high, 6))}"
        )


def check_example_odds(
    compiled_ruleset: CompiledRuleset,
    scene: str,
    settings: Sequence[Setting],
    previous_encounter: Encounter | None,
    example: Example,
    budget: Budget,
) -> Iterator[Diagnostic]:
    options = example.of, example.maximise, example.minimise, example.tactics
    of, maximise, minimise, tactics = (option.text if option else None for option in options)
    query = OddsQuery(scene, settings, None, of, maximise, minimise, tactics)
    setup, preferences = resolve_query(
        compiled_ruleset, query.attach_prior(compiled_ruleset, previous_encounter, budget)
    )
    outcomes = [*setup.plan.rules.outcomes, NONTERMINATING_OUTCOME]
    expectations = []
    for outcome_name, expected in example.odds:
        name = resolve_name(
            "outcome", outcome_name.text, ["win", *outcomes, "score"], outcome_name.span
        )
        is_score = name == "score" and name not in outcomes
        if is_score and not setup.plan.score:
            raise InputError("unknown-name", "there is no score", outcome_name.span, _NO_SCORE_HINT)
        _parse_expected_bounds(expected, not is_score)
        expectations.append((name, expected, is_score))
    odds = compute_scene_odds(setup, preferences, budget, basic=True)
    checks = []
    for name, expected, is_score in expectations:
        value = odds.get_values().get(name, Fraction(0))
        bounds = odds.intervals.get(name) or odds.bounds.get(name)
        if odds.exact or name not in odds.get_values():
            bounds = value, value
        elif odds.has_converged and not (odds.is_policy_proven and bounds):
            bounds = _add_tolerance(value)
        description = "the mean score" if is_score else f"the chance of {quote_text(name)}"
        if odds.play == "random" or "unknown" in odds.qualifiers.values():
            # Such figures say nothing of best play, so only its bounds can satisfy an example.
            bounds = odds.bounds.get(name, None if is_score else TRIVIAL_BOUNDS)
        elif odds.play == "found":
            description += " under found play"
        checks.append(
            (_ComputedValue(description, value, bounds, not is_score, odds.method), expected)
        )
    if example.of and example.mean and odds.of:
        checks.append((_compute_mean(example.of, odds.of), example.mean))
    return filter(None, (computed.check_against(expected) for computed, expected in checks))


def _add_tolerance(value: Fraction) -> Bounds:
    tolerance = _TOLERANCE * (1 + abs(value))
    return value - tolerance, value + tolerance


def _compute_mean(measure: LocatedString, spread: Spread) -> _ComputedValue:
    # The mean of a boolean is its probability.
    is_boolean = all(isinstance(value, bool) for value in spread.weights)
    mean = spread.outcomes.get(True, Fraction(0)) if is_boolean else spread.mean
    if mean is None:
        raise InputError("wrong-type", "only numbers have a mean", measure.span)
    bounds: Bounds | None = mean, mean
    if not spread.is_mean_exact:
        bounds = _add_tolerance(mean) if spread.cut + spread.error < _TOLERANCE else None
    return _ComputedValue(
        f"the mean of {quote_text(measure.text)}", mean, bounds, is_boolean, spread.method
    )


def _parse_expected_bounds(expected: LocatedString, is_probability: bool) -> Bounds:
    """Return the range that `expected` accepts: `7/24` is exact, `56.4%` accepts any value that
    rounds to it, and `55%..70%` is a range.
    """
    parts = re.split(r"\.\.|–|(?<=[\d%])\s*-|\bto\b|\band\b", expected.text.removeprefix("between"))
    scale = Fraction(1, 100) if "%" in expected.text else Fraction(1)
    texts = [part.replace("%", "").strip() for part in parts]
    numbers = [number * scale for text in texts if (number := parse_number(text)) is not None]
    is_valid = len(numbers) == len(parts) <= 2 and numbers[0] <= numbers[-1]
    if is_probability and not (is_valid and numbers[0] >= 0 and numbers[-1] <= 1):
        hint = "write `7/24`, `56.4%` or `55%..70%`"
        raise InputError(
            "bad-value", f"{quote_text(expected.text)} is not a chance", expected.span, hint
        )
    if not is_valid:
        hint = "write `7/2`, `3.5` or `3..4`"
        raise InputError(
            "bad-value", f"{quote_text(expected.text)} is not a mean", expected.span, hint
        )
    decimal_places = len(texts[0].partition(".")[2])
    is_rounded = len(parts) == 1 and "/" not in expected.text and (decimal_places or scale != 1)
    tolerance = scale / 10**decimal_places / 2 if is_rounded else 0
    return numbers[0] - tolerance, numbers[-1] + tolerance
