"""Best play on an `ArrayGraph`.

Floating-point bounds are computed first, and the moves that they prove suboptimal are pruned. The
remaining subgame is solved exactly if the budget allows; otherwise the bounds are the result.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np

from hackdsl.diagnostics import BudgetError
from hackdsl.limits import Budget
from hackdsl.solver.explore.graph import MAX, MIN
from hackdsl.solver.graph.best_play import GraphSolver
from hackdsl.solver.graph.vectorised.array_graph import ArrayGraph
from hackdsl.solver.graph.vectorised.arrays import Array, make_indexes
from hackdsl.solver.graph.vectorised.exact import solve_exactly
from hackdsl.solver.graph.vectorised.schedule import Schedule
from hackdsl.solver.graph.vectorised.subgame import TOLERANCE, BoundedValue, Subgame, ValueByRoot
from hackdsl.solver.objective import SCORE, Criterion
from hackdsl.solver.results import UnsupportedProblemError, as_fraction

# The divisor of the budget for exact arithmetic on a graph too large for scalar exploration, and
# the work of exploring one edge with the scalar explorer.
_EXACT_BUDGET_DIVISOR = 8
_SCALAR_EDGE_COST = 5


WORSE, TIED, PLAYED = range(3)
# Keyed by `Criterion.outcomes`; None is the score.
ValuesByCriterion: TypeAlias = dict[frozenset[str] | None, BoundedValue]


class RootValues:
    def __init__(
        self,
        roots: Array,
        get_values: Callable[[int], ValuesByCriterion],
        is_exact: bool,
        compute_ranks: Callable[[], Array],
    ) -> None:
        self.roots = roots  # Their ids in the full graph.
        self._get_values = get_values
        self.is_exact = is_exact
        self._compute_ranks = compute_ranks

    def get_values(self, root_index: int = 0) -> ValuesByCriterion:
        """Return the value of each criterion at the root with index `root_index`."""
        return self._get_values(root_index) | {frozenset(): BoundedValue.from_exact(Fraction(0))}

    @cached_property
    def ranks(self) -> Array:
        """By edge: WORSE, TIED or PLAYED, for the nodes that best play can reach from the roots."""
        return self._compute_ranks()


class ArraySolver:
    """Construction and `solve` may raise `UnsupportedProblemError` or `BudgetError`."""

    def __init__(self, graph: ArrayGraph, criteria: Sequence[Criterion], budget: Budget) -> None:
        self.graph = graph
        self._budget = budget
        self._all_criteria = criteria
        # With counters, the criterion before the score is termination, which is checked instead of
        # optimised.
        self._has_counters = any(criterion.is_shared for criterion in criteria[:-1])
        ranked = [
            criterion
            for criterion in criteria
            if not criterion.is_shared or criterion is criteria[-1]
        ]
        self._criteria = [criterion for criterion in ranked if criterion.outcomes != frozenset()]
        self.full_game = Subgame(Schedule.from_graph(graph, budget), make_indexes(0), budget)
        if self._criteria[0] == SCORE:
            self.full_game.check_score(self._has_counters)
        self.primary_bounds = self.full_game.compute_bounds(self._criteria[0])

    def has_converged(self, roots: Array) -> bool:
        """Return whether the primary criterion's bounds at `roots` are within `TOLERANCE`."""
        low, high = self.primary_bounds.low.take(roots), self.primary_bounds.high.take(roots)
        return bool(
            (
                high - low < TOLERANCE * np.maximum(1, abs(low + float(self.primary_bounds.shift)))
            ).all()
        )

    def solve(self, roots: Array, exact: bool | None = None) -> RootValues:
        """Solve from `roots`. `exact` requires (True) or skips (False) exact arithmetic."""
        subgame, budget = (
            self.full_game.prune_suboptimal_moves(self.primary_bounds, roots),
            self._budget,
        )
        if self._has_counters and self._criteria[0] == SCORE and not subgame.always_terminates:
            raise UnsupportedProblemError
        is_small = _SCALAR_EDGE_COST * len(self.graph.targets) < budget.limit.maximum
        if exact is not False and not subgame.graph.is_truncated:
            if exact:
                return self._solve_exactly(subgame, True)
            work = budget.remaining if is_small else budget.limit.maximum // _EXACT_BUDGET_DIVISOR
            with suppress(BudgetError, KeyboardInterrupt), budget.cap_work(work):
                return self._solve_exactly(subgame, is_small)
            budget.reset()
        return self._solve_in_floats(subgame, roots)

    @cached_property
    def all_ranks(self) -> Array:
        """`RootValues.ranks` for all nodes, reachable by best play or not. Renews the budget."""
        self._budget.reset()
        return self.solve(make_indexes(len(self.graph)), exact=False).ranks

    def _solve_exactly(self, subgame: Subgame, allow_scalar: bool) -> RootValues:
        if not subgame.graph.weights.has_few_totals:
            return self._solve_with_scalar_solver(subgame)
        collapsed, edges = subgame, None
        scores = (terminal.score or 0 for terminal in subgame.graph.terminals.values())
        if (
            len(subgame.end_component_nodes)
            and not self._has_counters
            and min(scores, default=0) >= 0
        ):
            # Nontermination pays 0, so leaving a loop is never worse for the first side.
            collapsed, edges = subgame.collapse_end_components() or (subgame, None)
        if collapsed.schedule.max_feedback_count > 1 or not collapsed.always_terminates:
            if not allow_scalar:
                raise self._budget.make_error()
            return self._solve_with_scalar_solver(subgame)
        terminals = subgame.graph.terminals
        reachable_outcomes = frozenset(terminal.outcome for terminal in terminals.values())
        criteria, residual_outcome = _find_independent_criteria(self._criteria, reachable_outcomes)
        payoffs = {
            node: [criterion.get_payoff(terminal.outcome, terminal.score) for criterion in criteria]
            for node, terminal in terminals.items()
        }
        score_index = criteria.index(SCORE) if SCORE in criteria else None
        rows, is_best = solve_exactly(collapsed, payoffs, score_index)

        def get_values(root_index: int) -> ValuesByCriterion:
            criterion_values = dict(zip(criteria, map(as_fraction, rows[root_index]), strict=True))
            probabilities = {
                outcome: criterion_values[Criterion(frozenset([outcome]))]
                for outcome in reachable_outcomes - {residual_outcome}
            }
            probabilities[residual_outcome] = 1 - sum(probabilities.values(), Fraction(0))
            return {
                criterion.outcomes: BoundedValue.from_exact(
                    criterion_values[criterion]
                    if criterion.outcomes is None
                    else sum(
                        (
                            probabilities[outcome]
                            for outcome in criterion.outcomes & reachable_outcomes
                        ),
                        Fraction(0),
                    )
                )
                for criterion in self._criteria
            }

        if edges is not None:
            is_best = is_best.take(edges) | (edges < 0)

        def compute_ranks() -> Array:
            tied_subgame = subgame.extract_subgame(subgame.roots, is_best)
            return self._build_ranks(tied_subgame, True, tied_subgame.select_first_moves())

        return RootValues(subgame.parent_roots, get_values, True, compute_ranks)

    def _build_ranks(self, subgame: Subgame, is_tied: Array | bool, is_played: Array) -> Array:
        ranks = np.zeros(len(self.graph.targets), np.int8)
        ranks[subgame.original_edges] = np.where(is_played, PLAYED, TIED * is_tied)
        return ranks

    def _solve_with_scalar_solver(self, subgame: Subgame) -> RootValues:
        """Solve with `GraphSolver`, which is slower but solves any cycle exactly."""
        graph = subgame.graph.to_scalar_graph(self._budget)
        solver, root_values = GraphSolver(graph, self._all_criteria, self._budget), []
        for root in subgame.roots.tolist():
            # Callers with many roots need only the goal and the score.
            requested_criteria = self._all_criteria[
                : 3 if self._has_counters else 1 + (SCORE in self._criteria)
            ]
            criterion_values = {
                criterion: as_fraction(solver.compute_value(root, index))
                for index, criterion in enumerate(requested_criteria)
            }
            if len(subgame.roots) == 1:
                terminals = [
                    (graph.keys[node], as_fraction(probability))
                    for node, probability in solver.compute_terminal_probabilities(root).items()
                ]
                for criterion in set(self._criteria) - {SCORE}:
                    weighted_payoffs = (
                        probability * criterion.get_payoff(terminal.outcome, None)
                        for terminal, probability in terminals
                        if terminal
                    )
                    criterion_values[criterion] = sum(weighted_payoffs, Fraction(0))
            root_values.append(
                {
                    criterion.outcomes: BoundedValue.from_exact(value)
                    for criterion, value in criterion_values.items()
                }
            )

        def compute_ranks() -> Array:
            is_tied, is_played = np.ones((2, len(subgame.graph.targets)), np.bool_)
            for node in subgame.graph.choice_nodes.tolist():
                edges, tied_targets = (
                    subgame.graph.get_edge_slice(node),
                    solver.get_tied_targets(node, len(self._all_criteria) - 1),
                )
                targets = subgame.graph.targets[edges].tolist()
                is_tied[edges], is_played[edges] = (
                    [target in tied_targets for target in targets],
                    False,
                )
                is_played[edges.start + targets.index(solver.get_best_targets(node)[0])] = True
            return self._build_ranks(subgame, is_tied, is_played)

        return RootValues(subgame.parent_roots, root_values.__getitem__, True, compute_ranks)

    def _solve_in_floats(self, subgame: Subgame, roots: Array) -> RootValues:
        """Solve in floats, treating moves whose bounds overlap as tied.

        Unless the tie is proven, each later criterion is bounded by its worst and best values over
        those moves.
        """
        if SCORE in self._criteria and not subgame.always_terminates:
            raise UnsupportedProblemError
        primary, *secondary_criteria = self._criteria
        value_functions = {primary.outcomes: self.primary_bounds.select_roots(roots)}
        reachable_outcomes = frozenset(
            terminal.outcome for terminal in subgame.graph.terminals.values()
        )
        unresolved_subgame = residual_criterion = None
        is_truncated = subgame.graph.is_truncated
        for criterion in secondary_criteria:
            if (
                criterion.is_shared
                and (unresolved_subgame or subgame).always_terminates
                and self.has_converged(roots)
            ):
                residual_criterion = criterion
                continue
            if (
                criterion.outcomes
                and not criterion.outcomes & reachable_outcomes
                and not is_truncated
            ):
                value_functions[criterion.outcomes] = lambda root_index: BoundedValue.from_exact(
                    Fraction(0)
                )
                continue
            if criterion == SCORE:
                subgame.check_score(self._has_counters)
            unresolved_subgame = unresolved_subgame or (
                None if subgame.has_proven_ties else subgame
            )
            bounds = subgame.compute_bounds(criterion)
            value_functions[criterion.outcomes] = bounds.select_roots(subgame.roots)
            if unresolved_subgame:
                extremes = (
                    unresolved_subgame.compute_bounds(criterion, maximisers)
                    for maximisers in ((), (MAX, MIN))
                )
                worst, best = (
                    extreme.select_roots(unresolved_subgame.roots) for extreme in extremes
                )
                value_functions[criterion.outcomes] = partial(
                    _combine_bounds, value_functions[criterion.outcomes], worst, best
                )
            if len(subgame.graph.choice_nodes):
                subgame = subgame.prune_suboptimal_moves(bounds, subgame.roots)

        def get_values(root_index: int) -> ValuesByCriterion:
            criterion_values = {
                outcomes: get_value(root_index) for outcomes, get_value in value_functions.items()
            }
            return criterion_values | (
                {residual_criterion.outcomes: compute_complement(criterion_values)}
                if residual_criterion
                else {}
            )

        return RootValues(
            roots,
            get_values,
            False,
            lambda: self._build_ranks(subgame, True, subgame.select_first_moves()),
        )


def _combine_bounds(
    get_estimate: ValueByRoot, get_worst: ValueByRoot, get_best: ValueByRoot, root_index: int
) -> BoundedValue:
    return BoundedValue(
        get_estimate(root_index).value, get_worst(root_index).low, get_best(root_index).high
    )


def _find_independent_criteria(
    criteria: Sequence[Criterion], reachable_outcomes: frozenset[str]
) -> tuple[list[Criterion], str]:
    """Return the criteria to solve, and the outcome whose probability is the complement.

    Play must always terminate.
    """
    restricted = dict.fromkeys(
        criterion
        if criterion.outcomes is None
        else Criterion(criterion.outcomes & reachable_outcomes)
        for criterion in criteria
    )
    (residual_outcome,) = [
        criterion.outcomes
        for criterion in restricted
        if criterion.outcomes and len(criterion.outcomes) == 1
    ][-1]
    redundant = frozenset[str](), frozenset([residual_outcome]), reachable_outcomes
    return [criterion for criterion in restricted if criterion.outcomes not in redundant] or [
        Criterion(reachable_outcomes)
    ], residual_outcome


def compute_complement(values: ValuesByCriterion) -> BoundedValue:
    """Return 1 minus the probabilities of the single outcomes in `values`."""
    outcome_values = [
        bounded_value for names, bounded_value in values.items() if names and len(names) == 1
    ]
    value, high, low = (
        1 - sum((bounded_value[field_index] for bounded_value in outcome_values), Fraction(0))
        for field_index in range(3)
    )
    return BoundedValue(max(value, Fraction(0)), max(low, Fraction(0)), high)
