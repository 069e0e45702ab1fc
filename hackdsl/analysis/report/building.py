"""Build the report: solve the scene once, and then measure each change to it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from math import inf, sqrt
from pathlib import Path
from typing import Literal, NamedTuple

from hackdsl.analysis.odds_query import OddsQuery, resolve_query
from hackdsl.analysis.report.document import Analysis
from hackdsl.analysis.report.move_counts import MoveCounters, MoveCounts
from hackdsl.analysis.report.parameters import (
    Edit,
    Parameter,
    expand_effect_starts,
    list_parameters,
)
from hackdsl.analysis.report.restrictions import Restriction
from hackdsl.analysis.report.results import (
    ActionValue,
    Sensitivity,
    Verdict,
    get_proven_magnitude,
    select_verdict,
)
from hackdsl.analysis.report.solved import (
    count_solved_moves,
    estimate_solving_work,
    is_solved,
    solve_differences,
)
from hackdsl.analysis.strategy.actions import iter_player_choices
from hackdsl.analysis.strategy.fitting import fit_strategy
from hackdsl.diagnostics import InputError, LimitError
from hackdsl.encounters.compiled_ruleset import CompiledRuleset
from hackdsl.ir.slots import Slot
from hackdsl.ir.types import NUMBER
from hackdsl.limits import Budget
from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.odds import compute_scene_odds, solve_scene
from hackdsl.solver.objective import Preferences, get_first_side
from hackdsl.solver.portfolio import Portfolio
from hackdsl.solver.results import Interrupted, Odds, UnsupportedProblemError
from hackdsl.util.bounded_values import BoundedValue

_RULE_COUNT = 6
# Multiples of the budget: for solving all the changed games, and for sampling them.
_SOLVING_WORK, _SAMPLING_WORK = 3, 0.6
# Listing the distribution of a count takes about this many times the work of solving the game.
_COUNTING_FACTOR = 10
# A changed game may take this many times the work of the original, or a quarter of the budget.
_MAX_GROWTH = 8
_HIGH, _MEDIUM, _LOW = range(3)
_GAME_SHARES = 0.55, 0.2, 0.25  # Of the sampled games, by priority.

_SOLVED_NOTE = "Each changed game is solved again, so these changes are for best play."
_PAIRED_NOTE = (
    "Each change is measured on paired dice, with its 95% interval. The play that was found for "
    "the unchanged game is kept throughout, and does not adapt to the change."
)


class _Measurements(NamedTuple):
    counts: MoveCounts
    differences: Sequence[BoundedValue | None]  # For the first of the changes.
    policy: Literal["best", "found"] | None
    notes: Sequence[str]
    verdicts: Mapping[str, Verdict] = {}  # By action, if they do not follow from the differences.


def analyse_scene(
    compiled_ruleset: CompiledRuleset,
    query: OddsQuery,
    budget: int | None,
    progress: Callable[[float], None] | None,
) -> Analysis:
    setup, preferences = resolve_query(compiled_ruleset, query)
    if not (preferences.goal or setup.plan.score):
        hint = "say what is played for, with --goal, --maximise or --minimise"
        raise InputError("tied-moves", "there is no win or score to analyse", hint=hint)
    analyser = _Analyser(setup, preferences, budget, progress)
    odds, portfolio = analyser.solve_baseline()
    measurements = analyser.measure_changes(odds, portfolio)
    del portfolio
    strategy = fit_strategy(
        compiled_ruleset, query, _RULE_COUNT, lambda: analyser.create_budget(0.95, 1), odds
    )
    document = compiled_ruleset.document
    title = document.title or Path(document.source.name).name
    return Analysis(
        strategy,
        measurements.counts.length,
        dict(analyser.iter_action_values(measurements, strategy.objective)),
        sorted(
            analyser.iter_sensitivities(measurements),
            key=lambda entry: entry.rank_key,
            reverse=True,
        ),
        measurements.policy,
        measurements.notes,
        title + f", scene {query.scene}" * (len(document.scenes) > 1),
        {name: outcome.step.title or name for name, outcome in setup.plan.rules.outcomes.items()},
        query.maximise or query.minimise or "score",
    )


def _list_actions(setup: Setup) -> list[str]:
    """Return the names of the first side's moves that the inputs do not rule out."""
    plan = setup.build_folded_plan()
    allies = get_first_side(plan)
    choices = (choice for _, choice, seats in iter_player_choices(plan) if seats & allies)
    return list(dict.fromkeys(move.name for choice in choices for move in choice.moves))


def _weigh_changes(
    parameters: Sequence[Parameter], actions: Sequence[str]
) -> Mapping[Edit | Restriction, float]:
    """Return the relative precision to sample each distinct change to, in order of priority."""
    priorities: dict[Edit | Restriction, int] = {}
    for parameter in parameters:
        for direction, edit in parameter.edits.items():
            priority = _MEDIUM if parameter.kind == "input" else _LOW
            priorities.setdefault(edit, _HIGH if direction == "removed" else priority)
    for action in actions:
        priorities[Restriction(action, is_forced=False)] = _MEDIUM
        priorities[Restriction(action, is_forced=True)] = _LOW
    counts = Counter(priorities.values())
    # The number of games grows as the square of the precision.
    return {
        change: sqrt(_GAME_SHARES[priority] / counts[priority])
        for change, priority in sorted(priorities.items(), key=lambda item: item[1])
    }


class _Analyser:
    def __init__(
        self,
        setup: Setup,
        preferences: Preferences,
        budget: int | None,
        progress: Callable[[float], None] | None,
    ) -> None:
        setup = expand_effect_starts(setup)
        plan, self._preferences = setup.plan, preferences
        self._units, self._progress = Budget(budget).limit.maximum, progress
        self._actions, self._parameters = _list_actions(setup), list_parameters(setup)
        self._weights = _weigh_changes(self._parameters, self._actions)
        self._changes = list(self._weights)
        # These slots are reserved now, because a learned policy's memory takes the next indexes.
        self._selector = Slot(len(plan.slots) + 1, "", "local", NUMBER, plan.rules.span)
        self._counters = MoveCounters(plan, self._actions, self._selector.index + 1)
        slots = [*plan.slots, self._selector, *self._counters.slots]
        self._setup = setup._replace(plan=plan._replace(slots=slots))

    def _report_progress(self, start: float, end: float, fraction: float) -> None:
        if self._progress:
            self._progress(start + (end - start) * fraction)

    def create_budget(self, start: float, end: float, max_units: float = inf) -> Budget:
        """Return a budget whose progress is reported from `start` to `end`."""
        units = int(min(self._units, max_units))
        return Budget(units, lambda fraction: self._report_progress(start, end, fraction))

    def solve_baseline(self) -> tuple[Odds, Portfolio]:
        budget = self.create_budget(0, 0.3)
        odds, portfolio = solve_scene(self._setup, self._preferences, budget)
        if budget.is_interrupted:
            raise Interrupted(odds)
        return odds, portfolio

    def measure_changes(self, odds: Odds, portfolio: Portfolio) -> _Measurements:
        work = estimate_solving_work(self._setup, portfolio.problem.budget)
        is_affordable = work * len(self._changes) <= _SOLVING_WORK * self._units
        if portfolio.problem.can_compile and not (is_solved(odds) and is_affordable):
            with suppress(UnsupportedProblemError, LimitError):
                return self._sample_changes(odds, portfolio, work)
        if is_solved(odds):
            objective = "win" if portfolio.problem.objective.is_goal_first else "score"
            return self._solve_changes(odds, objective, work)
        return self._count_estimated_moves()

    def _count_solved_moves(self, odds: Odds, work: int) -> MoveCounts:
        is_affordable = _COUNTING_FACTOR * work * len(self._counters.slots) <= 2 * self._units
        return count_solved_moves(
            self._setup,
            self._preferences,
            self._counters,
            is_affordable and (odds.exact or odds.has_converged),
            self.create_budget(0.3, 0.35),
        )

    def _solve_changes(self, odds: Odds, objective: str, work: int) -> _Measurements:
        counts, step = self._count_solved_moves(odds, work), 0.6 / max(1, len(self._changes))
        max_units = max(_MAX_GROWTH * work, self._units / 4)
        differences = solve_differences(
            self._setup,
            self._preferences,
            odds,
            objective,
            self._changes,
            lambda index: self.create_budget(
                0.35 + step * index, 0.35 + step * (index + 1), max_units
            ),
            _SOLVING_WORK * self._units,
        )
        notes = [_SOLVED_NOTE]
        if skipped_count := len(self._changes) - len(differences):
            notes.append(f"The budget ran out before the last {skipped_count} changes.")
        return _Measurements(counts, differences, "best", notes)

    def _sample_changes(self, odds: Odds, portfolio: Portfolio, work: int) -> _Measurements:
        from hackdsl.analysis.report import paired  # Lazy: it imports wasmtime.

        search = paired.find_learned_play(portfolio)
        sampler = paired.PairedSampler(search, self._changes, self._selector, self._counters)
        max_work = int(_SAMPLING_WORK * self._units) + 1
        counts = (
            self._count_solved_moves(odds, work)
            if is_solved(odds)
            else sampler.count_moves(max_work)
        )
        differences = sampler.measure_differences(
            list(self._weights.values()),
            max_work,
            lambda fraction: self._report_progress(0.35, 0.95, fraction),
        )
        if not portfolio.problem.objective.is_goal_first and self._preferences.sign < 0:
            differences = list(map(_negate_difference, differences))
        notes = [_PAIRED_NOTE]
        if is_solved(odds):
            notes.append("A larger budget would solve each changed game instead.")
        return _Measurements(counts, differences, "found", notes, sampler.judge_actions())

    def _count_estimated_moves(self) -> _Measurements:
        setup = self._setup._replace(plan=self._counters.instrument_plan(self._setup.plan))
        spread = compute_scene_odds(setup, self._preferences, self.create_budget(0.3, 0.95)).of
        counts = self._counters.summarise_samples(spread.weights if spread else {})
        note = "This game can be neither solved nor compiled, so no change was measured."
        return _Measurements(counts, (), None, [note])

    def iter_action_values(
        self, measurements: _Measurements, objective: str
    ) -> Iterator[tuple[str, ActionValue]]:
        differences = dict(zip(self._changes, measurements.differences, strict=False))
        is_minimised = objective == "score" and self._preferences.sign < 0
        for action in self._actions:
            gains = (differences.get(Restriction(action, forced)) for forced in (False, True))
            banned, forced = gains if is_minimised else map(_negate_difference, gains)
            verdict = measurements.verdicts.get(action)
            if banned and forced and measurements.policy == "best":
                is_costly = (get_proven_magnitude(loss) > 0 for loss in (banned, forced))
                verdict = select_verdict(*is_costly)
            uses = measurements.counts.mean_uses.get(action)
            yield action, ActionValue(uses, banned, forced, verdict)

    def iter_sensitivities(self, measurements: _Measurements) -> Iterator[Sensitivity]:
        differences = dict(zip(self._changes, measurements.differences, strict=False))
        for name, kind, text, edits in self._parameters:
            values = {direction: edit.text for direction, edit in edits.items()}
            changes = {
                direction: difference
                for direction, edit in edits.items()
                if (difference := differences.get(edit))
            }
            yield Sensitivity(name, kind, text, values, changes)


def _negate_difference(difference: BoundedValue | None) -> BoundedValue | None:
    if difference is None:
        return None
    bounds, interval = (
        ends and (-Fraction(ends[1]), -Fraction(ends[0]))
        for ends in (difference.bounds, difference.interval)
    )
    return difference._replace(number=-difference.number, bounds=bounds, interval=interval)
