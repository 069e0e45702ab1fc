"""One setting's result, and what its figures can show about the targets."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import inf
from typing import Literal, NamedTuple, TypeAlias

from hackdsl.analysis.tuning.targets import Result, Target
from hackdsl.diagnostics import HackdslError, InputError
from hackdsl.solver.results import Odds, Spread, Tally
from hackdsl.util.bounded_values import BoundedValue

# Whether any target is missed, and the sum of the squared distances. Less is better.
Loss: TypeAlias = tuple[bool, float]
# "found": the figures are those of real play, which best play may exceed.
Evidence: TypeAlias = Literal["reliable", "found", "unknown", "refused"]

# The distance within which a target of one number is met. A range is met only from inside.
POINT_TOLERANCE = 0.025
_MAX_BOUNDS_WIDTH = Fraction(1, 50)


class Trial(NamedTuple):
    settings: dict[str, object]
    result: Result | HackdslError
    metrics: Sequence[BoundedValue]  # One for each target; none after an error.
    evidence: Evidence

    @property
    def is_usable(self) -> bool:
        return self.evidence in ("reliable", "found")


def build_trial(
    settings: dict[str, object], result: Result | HackdslError, targets: Sequence[Target]
) -> Trial:
    if isinstance(result, HackdslError):
        return Trial(
            settings, result, (), "refused" if isinstance(result, InputError) else "unknown"
        )
    metrics = [target.get_metric(result) for target in targets]
    return Trial(settings, result, metrics, _classify_evidence(result))


def _classify_evidence(result: Result) -> Evidence:
    if isinstance(result, Spread):
        return "reliable"
    if isinstance(result, Tally):
        if result.method or (result.found and result.goal and not result.wins):
            return "unknown"
        return "found" if result.found else "reliable"
    if result.play == "random" or "unknown" in result.qualifiers.values():
        return "unknown"
    if result.play == "found":
        return "found"
    return "reliable" if _has_narrow_figures(result) else "unknown"


def _has_narrow_figures(odds: Odds) -> bool:
    if odds.exact or odds.has_converged or odds.intervals:
        return True
    is_bounded = odds.score is None or "score" in odds.bounds
    return is_bounded and all(
        high - low <= _MAX_BOUNDS_WIDTH * max(Fraction(1), high, -low)
        for low, high in odds.bounds.values()
    )


def compute_distances(targets: Sequence[Target], trials: Sequence[Trial]) -> list[float]:
    """Return each target's distance from the range of the figures of `trials`."""
    distances = []
    for index, target in enumerate(targets):
        numbers = [trial.metrics[index].number for trial in trials]
        is_probability = trials[0].metrics[index].is_probability
        distances.append(target.compute_distance(min(numbers), max(numbers), is_probability))
    return distances


def compute_min_distances(
    targets: Sequence[Target], trial: Trial, kind: Literal["bounds", "interval"]
) -> list[float]:
    """Return the least distances that the figures' proven bounds, or their intervals, allow."""
    distances = [0.0] * len(targets)
    for index, metric in enumerate(trial.metrics):
        point = metric.number, metric.number
        low, high = (
            (metric.bounds or (-inf, inf)) if kind == "bounds" else (metric.interval or point)
        )
        distances[index] = targets[index].compute_distance(low, high, metric.is_probability)
    return distances


def is_target_met(target: Target, distance: float) -> bool:
    return distance <= (POINT_TOLERANCE if target.low == target.high else 0)


def compute_loss(targets: Sequence[Target], distances: Sequence[float]) -> Loss:
    is_missed = not all(map(is_target_met, targets, distances))
    return is_missed, sum(distance * distance for distance in distances)


def compute_trial_loss(targets: Sequence[Target], trial: Trial) -> Loss:
    return compute_loss(targets, compute_distances(targets, [trial]))


def rank_trials(targets: Sequence[Target], trials: Iterable[Trial]) -> list[Trial]:
    """Return the usable trials, nearest first. Equal ones keep their order."""
    usable_trials = (trial for trial in trials if trial.is_usable)
    return sorted(usable_trials, key=lambda trial: compute_trial_loss(targets, trial))
