"""Name the nearest setting, if the figures support one, and explain each target that it misses."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from hackdsl.analysis.tuning.search import Search
from hackdsl.analysis.tuning.targets import Result, Target
from hackdsl.analysis.tuning.trials import (
    POINT_TOLERANCE,
    Trial,
    compute_distances,
    compute_loss,
    compute_min_distances,
    compute_trial_loss,
    is_target_met,
    rank_trials,
)
from hackdsl.diagnostics import HackdslError
from hackdsl.solver.results import format_decimal
from hackdsl.util.bounded_values import BoundedValue

# Where some figures are uncertain, a setting is named only if it is this near to every target.
_MAX_UNPROVEN_DISTANCE = 2 * POINT_TOLERANCE
_UNSUPPORTED_NOTE = (
    "No setting can be named, as the figures that could be nearest are unknown or only floors. "
    "Raise the budget, try other values, or play by some tactics."
)


class TargetReport(NamedTuple):
    """How the nearest setting does on one target."""

    aim: str
    value: Fraction
    text: str  # The value as it is printed, with its name and any qualifier.
    status: Literal["met", "outside", "conflict", "missed"]
    note: str | None  # The explanation, unless it is met.

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"value": format_decimal(self.value)}


class Tuning(NamedTuple):
    """The setting nearest some targets. `settings` is None if the figures cannot support any."""

    settings: Mapping[str, object] | None
    result: Result | None
    aims: Sequence[TargetReport]
    notes: Sequence[str]  # Every caveat, including those of `aims`.
    tried: int
    total: int

    def to_json(self) -> dict[str, Any]:
        return {
            "set": self.settings and dict(self.settings),
            "odds": self.result and self.result.to_json(),
            "aims": [report.to_json() for report in self.aims],
            "notes": list(self.notes),
            "tried": self.tried,
            "total": self.total,
        }


def conclude_search(search: Search) -> Tuning:
    """Raise the first trial's error if every trial failed."""
    trials, targets = search.list_trials(), search.targets
    errors = [trial.result for trial in trials if isinstance(trial.result, HackdslError)]
    if errors and len(errors) == len(trials):
        raise errors[0]
    counts, ranked_trials = (len(trials), search.setting_count), rank_trials(targets, trials)
    if not ranked_trials:
        return Tuning(None, None, [], [_UNSUPPORTED_NOTE], *counts)
    nearest = ranked_trials[0]
    loss = compute_trial_loss(targets, nearest)
    rivals = [
        trial
        for trial in trials
        if trial.evidence in ("found", "unknown")
        and compute_loss(targets, compute_min_distances(targets, trial, "bounds")) < loss
    ]
    if rivals and max(compute_distances(targets, [nearest])) > _MAX_UNPROVEN_DISTANCE:
        return Tuning(None, None, [], [_UNSUPPORTED_NOTE], *counts)
    is_certain = search.is_finished and not rivals
    is_exhaustive = len(trials) == search.setting_count
    reports = [
        _report_target(targets, index, ranked_trials, is_certain, is_exhaustive)
        for index in range(len(targets))
    ]
    notes = [report.note for report in reports if report.note]
    if nearest.evidence == "found":
        notes.append("These figures are for found play. Best play may do better.")
    if unknown_count := sum(trial.evidence == "unknown" for trial in rivals):
        notes.append(f"Settings with unknown figures, which could be nearer: {unknown_count:,}.")
    if not search.is_finished:
        notes.append("The search did not cover every setting, so another may be nearer.")
    assert not isinstance(nearest.result, HackdslError)
    return Tuning(nearest.settings, nearest.result, reports, notes, *counts)


def _report_target(
    targets: Sequence[Target],
    index: int,
    ranked_trials: Sequence[Trial],
    is_certain: bool,
    is_exhaustive: bool,
) -> TargetReport:
    target, metric = targets[index], ranked_trials[0].metrics[index]
    text = f"{target.name} " * (target.kind != "default") + str(metric)
    distances = [compute_distances(targets, [trial])[index] for trial in ranked_trials]
    if is_certain and compute_distances(targets, ranked_trials)[index] > 0:
        metrics = sorted(
            (trial.metrics[index] for trial in ranked_trials), key=lambda metric: metric.number
        )
        note = f"The aim {target.text} is outside the range, of {metrics[0]} to {metrics[-1]}."
        if not is_target_met(target, distances[0]):
            return TargetReport(target.text, metric.number, text, "outside", note)
    if is_target_met(target, distances[0]):
        return TargetReport(target.text, metric.number, text, "met", None)
    gap = _format_gap(target, metric)
    if is_certain and len(targets) > 1 and (min(distances) < distances[0] or not is_exhaustive):
        note = f"The aim {target.text} cannot be met with the others: this is {gap} off."
        return TargetReport(target.text, metric.number, text, "conflict", note)
    cause = "falls between settings" if is_certain else "is missed"
    note = f"The aim {target.text} {cause}: this is {gap} off."
    return TargetReport(target.text, metric.number, text, "missed", note)


def _format_gap(target: Target, metric: BoundedValue) -> str:
    gap = max(target.low - metric.number, metric.number - target.high)
    return BoundedValue(gap, metric.is_probability).decimal_text.replace("%", " points")
