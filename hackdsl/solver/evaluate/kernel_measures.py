"""List the distribution of a measure, by following a solved graph's moves in a fuller game."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import NamedTuple

import numpy as np

from hackdsl.diagnostics import LimitError
from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.policy_evaluation import (
    as_spread,
    exclude_measured_counters,
    swap_measure_and_score,
)
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.explore.kernel_search import EXPORTS, explore_and_bound
from hackdsl.solver.graph.vectorised.answers import get_inexact_reason
from hackdsl.solver.graph.vectorised.arrays import Array
from hackdsl.solver.graph.vectorised.best_play import PLAYED, TIED, ArraySolver
from hackdsl.solver.graph.vectorised.markov_chains import (
    compute_exact_terminals,
    compute_float_terminals,
    compute_score_distribution,
    has_unbounded_rewards,
)
from hackdsl.solver.kernel.enumeration import EnumeratingProgram
from hackdsl.solver.kernel.routines import breadth_first, transitions
from hackdsl.solver.kernel.state_graph import StateGraph
from hackdsl.solver.objective import SCORE, Criterion, Objective, prune_to_payoff
from hackdsl.solver.results import TRUNCATION_REASON, Spread, UnsupportedProblemError
from hackdsl.util.memo import Memo
from hackdsl.values import Value

_TOLERANCE = 1e-10


class MeasureResult(NamedTuple):
    spread: Spread | None  # None if there are too many cases to list.
    is_tied: bool
    exact_mean: Fraction | None


def enumerate_measure(
    setup: Setup,
    objective: Objective,
    guide: EnumeratingProgram,
    select_guide: Callable[[int], None],
    method: str | None,
) -> MeasureResult:
    """`select_guide` takes the least rank to follow. `method` is why best play is not exact."""
    scored_setup, scored_objective = swap_measure_and_score(setup, objective)
    is_counted = any(scored_objective.counters.values())
    is_tied, mean, spread = True, None, None
    with suppress(UnsupportedProblemError, LimitError):
        select_guide(TIED)
        roots, solver = _explore_guided_game(guide, scored_setup, scored_objective)
        is_tied, solver = _compare_tied_moves(solver, is_counted)
        if is_counted and solver.full_game.always_terminates:
            if not method and (root_values := solver.solve(roots)).is_exact:
                mean = root_values.get_values()[None].value
            spread = _compute_counter_spread(solver, roots)
        del solver
    with suppress(UnsupportedProblemError, LimitError):
        select_guide(PLAYED)
        spread = spread or _compute_terminal_spread(
            *_explore_guided_game(guide, setup, exclude_measured_counters(objective, setup)),
            method,
        )
    return MeasureResult(spread, is_tied, mean)


def _explore_guided_game(
    guide: EnumeratingProgram, setup: Setup, objective: Objective
) -> tuple[Array, ArraySolver]:
    """Each choice of the graph has the move that is played, and then any that tie with it."""
    guide.heap.budget.reset()
    pruned_plan = prune_to_payoff(setup.build_folded_plan())
    bindings = {transitions.narrow_moves: breadth_first.keep_ranked_moves}
    graph = StateGraph(
        EnumeratingProgram(
            guide.kernel, pruned_plan, objective.counters, EXPORTS, bindings, guide=guide.codec
        )
    )
    roots = np.array([graph.add_root(None)], np.intp)
    termination = Criterion(frozenset(setup.plan.rules.outcomes))
    return roots, explore_and_bound(graph, None, roots, [termination])


def _compute_terminal_spread(roots: Array, solver: ArraySolver, method: str | None) -> Spread:
    chain = solver.full_game.with_roots(roots)
    may_be_exact = not (method or chain.graph.is_truncated)
    if may_be_exact and (terminals := compute_exact_terminals(chain)) is not None:
        return as_spread(terminals, None)
    return as_spread(compute_float_terminals(chain), get_inexact_reason(solver))


def _compute_counter_spread(solver: ArraySolver, roots: Array) -> Spread | None:
    """Return the distribution of an unbounded counter, which is not part of each state."""
    solver.full_game.budget.reset()
    chain = solver.full_game.extract_subgame(roots, np.ones(len(solver.graph.targets), np.bool_))
    if not has_unbounded_rewards(chain):
        return None
    scores = compute_score_distribution(chain)
    terminals = {Terminal("", score): Fraction(weight) for score, weight in scores.items()}
    return as_spread(terminals, TRUNCATION_REASON)


def _compare_tied_moves(solver: ArraySolver, is_counted: bool) -> tuple[bool, ArraySolver]:
    """Return whether a tied move changes the score, and a solver for only the played moves."""
    # Two distributions give random payoffs the same mean only if they are equal.
    graph, random = solver.graph, Random(0)
    payoffs = Memo[Value](
        lambda score: score if is_counted else Fraction(random.randrange(2**30), 2**30)
    )
    terminals = {
        node: Terminal("", score=payoffs[terminal.score])
        for node, terminal in graph.terminals.items()
    }
    choices, counts = graph.choice_nodes, graph.counts.copy()
    counts[choices] = 1
    criteria = SCORE, Criterion(frozenset([""]), is_shared=True)
    played_graph = replace(graph, counts=counts, terminals=terminals)
    played_solver = ArraySolver(played_graph, criteria, solver.full_game.budget)
    values = played_solver.primary_bounds.low
    means = values.take(graph.get_successors(choices))
    played_means = values.take(played_graph.get_successors(choices))
    differences = np.abs(means - played_means.repeat(graph.counts.take(choices)))
    return bool((differences > _TOLERANCE * np.maximum(means, 1)).any()), played_solver
