"""Measure a solved game, by solving it again after each change."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction

from hackdsl.analysis.report.move_counts import MoveCounters, MoveCounts
from hackdsl.analysis.report.parameters import Edit, apply_edit
from hackdsl.analysis.report.restrictions import Restriction, apply_restriction
from hackdsl.diagnostics import HackdslError
from hackdsl.limits import Budget
from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.odds import solve_scene
from hackdsl.solver.literal_secrets import find_literal_starts
from hackdsl.solver.objective import Preferences, build_objective
from hackdsl.solver.portfolio import Portfolio
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import Odds
from hackdsl.util.bounded_values import BoundedValue
from hackdsl.values import Value

_SAMPLED_GAMES = 20_000
# Building a problem charges no work, and costs about this much for each block.
_WORK_PER_BLOCK = 300


def is_solved(odds: Odds) -> bool:
    return odds.play == "best" and not odds.intervals


def estimate_solving_work(setup: Setup, budget: Budget) -> int:
    """Return the work of one solution, given the `budget` that paid for it."""
    return budget.previously_used + budget.used + _WORK_PER_BLOCK * len(setup.plan.blocks)


def solve_differences(
    setup: Setup,
    preferences: Preferences,
    baseline: Odds,
    objective: str,
    changes: Sequence[Edit | Restriction],
    create_budget: Callable[[int], Budget],
    max_work: int,
) -> list[BoundedValue | None]:
    """Return the change in `objective` for the first of `changes`, until `max_work` is used.

    A difference is None if the changed game is refused, fails or cannot be solved.
    `create_budget` takes the index of the change.
    """
    differences: list[BoundedValue | None] = []
    for index, change in enumerate(changes):
        if max_work <= 0:
            break
        budget, difference = create_budget(index), None
        if isinstance(change, Edit):
            changed_setup = apply_edit(setup, change)
        else:
            changed_setup = setup._replace(plan=apply_restriction(setup.plan, change))
        with suppress(HackdslError):
            odds = solve_scene(changed_setup, preferences, budget, can_estimate=False)[0]
            difference = _subtract_odds(odds, baseline, objective) if is_solved(odds) else None
        if budget.is_interrupted:
            raise KeyboardInterrupt
        differences.append(difference)
        max_work -= estimate_solving_work(setup, budget)
    return differences


def _subtract_odds(odds: Odds, baseline: Odds, name: str) -> BoundedValue:
    def get_bounds(result: Odds) -> tuple[Fraction, Fraction] | None:
        return (result.get_values()[name],) * 2 if result.exact else result.bounds.get(name)

    new, old = get_bounds(odds), get_bounds(baseline)
    return BoundedValue(
        odds.get_values()[name] - baseline.get_values()[name],
        name == "win",
        odds.exact and baseline.exact,
        new and old and (new[0] - old[1], new[1] - old[0]),
    )


def count_solved_moves(
    setup: Setup, preferences: Preferences, counters: MoveCounters, is_exact: bool, budget: Budget
) -> MoveCounts:
    """List the distribution of each count under best play if `is_exact`, or else sample it."""
    setup = setup._replace(plan=counters.instrument_plan(setup.plan))
    setup, objective = build_objective(setup, preferences)
    portfolio = Portfolio(
        Problem(setup, objective, budget, disclosed_slots=find_literal_starts(setup))
    )
    if is_exact:
        setups = (setup._replace(plan=setup.plan._replace(measure=load)) for load in counters.loads)
        spreads = [odds.of for odds in map(portfolio.compute_odds, setups) if odds.of]
        if budget.is_interrupted:
            raise KeyboardInterrupt
        return counters.summarise_spreads(spreads)
    terminal_counts = portfolio.run_query(
        lambda solution: solution.create_policy(setup, _SAMPLED_GAMES).play_games(
            0, range(_SAMPLED_GAMES)
        )
    )
    game_counts = Counter[Value]()
    for terminal, count in terminal_counts.items():
        game_counts[terminal.measure] += count
    return counters.summarise_samples(game_counts)
