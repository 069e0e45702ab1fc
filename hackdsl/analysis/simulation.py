"""Distribute simulated games across processes.

For a given seed, the counts do not depend on the worker count.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple, TypeVar

from hackdsl import limits
from hackdsl.analysis.odds_query import OddsQuery, resolve_query
from hackdsl.analysis.parallel import map_in_parallel
from hackdsl.diagnostics import BudgetError, InputError
from hackdsl.encounters.compiled_ruleset import CompiledRuleset
from hackdsl.limits import Budget
from hackdsl.solver.evaluate.odds import require_objective
from hackdsl.solver.evaluate.policies import create_policy
from hackdsl.solver.evaluate.sampled_odds import build_measure_spread
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.literal_secrets import find_literal_starts, get_ceiling_reason
from hackdsl.solver.objective import build_objective
from hackdsl.solver.portfolio import Portfolio
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import (
    NONTERMINATING_OUTCOME,
    Tally,
    compute_score_interval,
    to_public_value,
)
from hackdsl.solver.solution import Policy, Solution
from hackdsl.values import Value

Result = TypeVar("Result")

_PARALLEL_THRESHOLD_SECONDS = 1.5


class SimulationJob(NamedTuple):
    query: OddsQuery
    policy: str
    mistake_probability: float
    seed: int
    budget: int | None


class _SimulationRunner:
    def __init__(
        self, compiled_ruleset: CompiledRuleset, job: SimulationJob, game_count: int
    ) -> None:
        self._constructor_args = compiled_ruleset, job, game_count
        self._job, self._game_count, self._budget = job, game_count, Budget(job.budget)
        setup, self._preferences = resolve_query(compiled_ruleset, job.query)
        self._setup, self._objective = build_objective(setup, self._preferences)
        self._solution: Solution | None = None
        self._policy: Policy | None = None

    def __reduce__(self) -> tuple[object, ...]:
        # A forked worker inherits the policy. A spawned one solves the game again.
        return _SimulationRunner, self._constructor_args

    @cached_property
    def _portfolio(self) -> Portfolio:
        literal_slots = find_literal_starts(self._setup)
        return Portfolio(
            Problem(self._setup, self._objective, self._budget, disclosed_slots=literal_slots)
        )

    def run_with_policy(self, action: Callable[[Policy], Result]) -> Result:
        """Call `action` with the job's policy, and again with the next if that one gives up."""
        args = self._game_count, self._job.mistake_probability
        if self._job.policy == "random":
            self._policy = self._policy or create_policy(self._setup, None, *args, self._budget)
            return action(self._policy)

        def query(solution: Solution) -> Result:
            if self._policy is None or solution is not self._solution:
                self._policy, self._solution = solution.create_policy(self._setup, *args), solution
            return action(self._policy)

        return self._portfolio.run_query(query)

    def run_batch(self, games: range) -> Counter[Terminal]:
        def play_batch(policy: Policy) -> Counter[Terminal]:
            return _count_by_key(
                policy.play_games(self._job.seed, games),
                lambda terminal: terminal._replace(measure=to_public_value(terminal.measure)),
            )

        return play_batch(self._policy) if self._policy else self.run_with_policy(play_batch)

    def build_tally(self, terminal_counts: Counter[Terminal]) -> Tally:
        plan, game_count = self._setup.plan, terminal_counts.total()
        counts = _count_by_key(terminal_counts, lambda terminal: terminal.outcome)
        names = [
            *plan.rules.outcomes,
            *([NONTERMINATING_OUTCOME] if counts[NONTERMINATING_OUTCOME] else []),
        ]
        tally = Tally(game_count, {name: counts[name] for name in names}, self._preferences.goal)
        if plan.score:
            mean, half_width = compute_score_interval(terminal_counts)
            mean *= self._preferences.sign
            tally = tally._replace(
                score=mean, score_interval=(mean - half_width, mean + half_width)
            )
        if plan.measure:
            tally = tally._replace(of=build_measure_spread(terminal_counts))
        if not (self._solution and self._policy and self._policy.was_queried):
            return tally
        if tally.of and self._solution.is_tie_dependent(self._setup):
            tally.of.tied = True
            require_objective(self._setup, self._preferences)
        reason = get_ceiling_reason(self._setup)
        return tally._replace(method=reason, found=not self._solution.is_solved)


def _count_by_key(
    terminal_counts: Counter[Terminal], key: Callable[[Terminal], Value]
) -> Counter[Value]:
    counts: Counter[Value] = Counter()
    for terminal, count in terminal_counts.items():
        counts[key(terminal)] += count
    return counts


def run_simulation(
    compiled_ruleset: CompiledRuleset,
    job: SimulationJob,
    game_count: int,
    worker_count: int,
    progress: Callable[[float], None] | None,
) -> Tally:
    limits.BATCH.check(game_count)
    if (
        game_count < 1
        or not 0 <= job.mistake_probability <= 1
        or job.policy not in ("best", "random")
    ):
        message = (
            "simulate at least 1 game, with the policy best or random, and mistakes from 0 to 1"
        )
        raise InputError("bad-value", message)
    runner = _SimulationRunner(compiled_ruleset, job, game_count)
    try:
        return runner.run_with_policy(
            lambda policy: _run_and_tally(runner, policy, game_count, worker_count, progress)
        )
    except BudgetError as error:
        hint = "raise the budget, or simulate with tactics or the random policy"
        raise BudgetError(error.code, error.message, hint=hint) from None


def _run_and_tally(
    runner: _SimulationRunner,
    policy: Policy,
    game_count: int,
    worker_count: int,
    progress: Callable[[float], None] | None,
) -> Tally:
    starts = range(0, game_count, policy.batch_size)
    batches = [range(start, min(start + policy.batch_size, game_count)) for start in starts]
    terminal_counts = Counter[Terminal]()
    for completed_count, batch_counts in enumerate(
        _iter_batch_results(runner, batches, worker_count), 1
    ):
        terminal_counts.update(batch_counts)
        if progress:
            progress(completed_count / len(batches))
    return runner.build_tally(terminal_counts)


def _iter_batch_results(
    runner: _SimulationRunner, batches: list[range], worker_count: int
) -> Iterator[Counter[Terminal]]:
    for completed_count, batch in enumerate(batches, 1):
        start_time = time.perf_counter()
        yield runner.run_batch(batch)
        # The first batches include the solving time, so they do not predict the rest.
        remaining_seconds = (time.perf_counter() - start_time) * (len(batches) - completed_count)
        if (
            worker_count > 1
            and completed_count >= 2
            and remaining_seconds > _PARALLEL_THRESHOLD_SECONDS
        ):
            yield from map_in_parallel(runner.run_batch, batches[completed_count:], worker_count)
            return
