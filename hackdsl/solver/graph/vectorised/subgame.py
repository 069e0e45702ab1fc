"""The subgame that remains after pruning the moves that are provably suboptimal."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from math import inf, nextafter
from typing import NamedTuple, TypeAlias

import numpy as np

from hackdsl.limits import Budget
from hackdsl.solver.explore.graph import MAX, MIN, NONTERMINATING, make_cooperative
from hackdsl.solver.graph.tie_breaking import select_progress_moves
from hackdsl.solver.graph.vectorised.array_graph import EDGES_PER_UNIT, ArrayGraph
from hackdsl.solver.graph.vectorised.arrays import (
    Array,
    compute_segment_ids,
    compute_starts,
    find_first_maxima,
    find_nonzero,
    make_indexes,
    stable_argsort,
)
from hackdsl.solver.graph.vectorised.bounds import Payoffs, compute_value_bounds
from hackdsl.solver.graph.vectorised.schedule import Schedule
from hackdsl.solver.objective import SCORE, Criterion
from hackdsl.solver.results import UnsupportedProblemError, as_fraction
from hackdsl.util.percentages import round_down, round_up

TOLERANCE = 9e-10
_DECIMAL_PLACES = 12


class BoundedValue(NamedTuple):
    value: Fraction
    low: Fraction
    high: Fraction

    @property
    def has_converged(self) -> bool:
        return self.high - self.low < TOLERANCE * max(Fraction(1), abs(self.value))

    def round_outwards(self) -> "BoundedValue":
        low, high = round_down(self.low, _DECIMAL_PLACES), round_up(self.high, _DECIMAL_PLACES)
        return BoundedValue(min(high, max(low, round(self.value, _DECIMAL_PLACES))), low, high)

    @classmethod
    def from_exact(cls, value: Fraction) -> "BoundedValue":
        return cls(value, value, value)


ValueByRoot: TypeAlias = Callable[[int], BoundedValue]


class ValueBounds(NamedTuple):
    """Bounds on `sign * payoff - shift`, which is nonnegative."""

    low: Array
    high: Array
    sign: int
    shift: Fraction
    maximisers: tuple[int, ...]

    def select_roots(self, roots: Array) -> ValueByRoot:
        bounds, shift, sign = (self.low.take(roots), self.high.take(roots)), self.shift, self.sign
        if (bounds[1] == inf).any():
            raise UnsupportedProblemError

        def get_value(root_index: int) -> BoundedValue:
            endpoints = [(Fraction(array[root_index]) + shift) * sign for array in bounds]
            return BoundedValue(endpoints[0], min(endpoints), max(endpoints))

        return get_value

    def get_mover_bounds(
        self, graph: ArrayGraph, choice_nodes: Array, successors: Array
    ) -> tuple[Array, Array]:
        """Return bounds on each move of `choice_nodes`, signed so that its side maximises."""
        low, high = self.low.take(successors), self.high.take(successors)
        counts = graph.counts.take(choice_nodes)
        is_maximiser = np.isin(graph.kinds.take(choice_nodes), self.maximisers).repeat(counts)
        return np.where(is_maximiser, low, -high), np.where(is_maximiser, high, -low)


class Subgame:
    """A graph restricted to a subset of its moves."""

    def __init__(self, schedule: Schedule, roots: Array, budget: Budget) -> None:
        self.schedule = schedule
        self.graph = schedule.graph
        self.roots = roots
        self.budget = budget
        self.parent_nodes = roots  # Each node's id in the parent subgame.
        self.original_edges: Array | None = None  # Each edge's id in the full graph, if a subgraph.
        self.initial_strategy = np.zeros(
            len(self.graph), np.intp
        )  # Offsets of the likely best moves.
        self.has_proven_ties = True  # Whether the remaining moves are proven equal.

    @property
    def parent_roots(self) -> Array:
        """The roots' ids in the parent subgame."""
        parent_roots: Array = self.parent_nodes.take(self.roots)
        return parent_roots

    @cached_property
    def end_component_nodes(self) -> Array:
        return self.schedule.find_end_component_nodes(self.budget)

    @cached_property
    def always_terminates(self) -> bool:
        return (
            not len(self.end_component_nodes) and not (self.graph.targets == NONTERMINATING).any()
        )

    def _get_signed_payoffs(
        self, criterion: Criterion
    ) -> tuple[dict[int, Fraction], list[Fraction], int]:
        """Return the terminal payoffs and rewards times a sign that makes rewards nonnegative."""
        graph = self.graph
        terminal_payoffs = {NONTERMINATING: Fraction(0)} | {
            node: as_fraction(criterion.get_payoff(terminal.outcome, terminal.score))
            for node, terminal in graph.terminals.items()
        }
        rewards = (
            list(map(as_fraction, graph.reward_values))
            if criterion == SCORE and any(graph.reward_values)
            else []
        )
        sign_values = rewards or terminal_payoffs.values()
        sign = -1 if max(sign_values) == 0 > min(sign_values) else 1
        return (
            {node: sign * amount for node, amount in terminal_payoffs.items()},
            [sign * amount for amount in rewards],
            sign,
        )

    @cached_property
    def assumed_score_range(self) -> tuple[Fraction, Fraction]:
        """The range of the terminals' scores, which unexplored play is assumed to share.

        A truncated graph's range is widened, so that the bounds converge only if unexplored play is
        improbable. They remain conditional on this range.
        """
        terminal_payoffs, rewards, sign = self._get_signed_payoffs(SCORE)
        low, high = min(terminal_payoffs.values()), max(terminal_payoffs.values())
        if self.graph.is_truncated:
            high += high - low + max(rewards, default=0) + 1
        return (low, high) if sign > 0 else (-high, -low)

    def check_score(self, has_counters: bool) -> None:
        """Raise `UnsupportedProblemError` unless the score is a least fixed point.

        The bounds are valid only for that fixed point.
        """
        terminal_payoffs, rewards, sign = self._get_signed_payoffs(SCORE)
        if min(rewards, default=0) < 0:
            raise UnsupportedProblemError
        if self.always_terminates or (min(terminal_payoffs.values()) == 0 and not has_counters):
            return
        # An unopposed side always exits a loop whose rewards are all costs.
        has_opponent = (self.graph.kinds.take(self.end_component_nodes) == MIN).any()
        if (
            not rewards
            or sign > 0
            or has_opponent
            or len(self.schedule.find_end_component_nodes(self.budget, ()))
        ):
            raise UnsupportedProblemError

    def compute_bounds(
        self, criterion: Criterion, maximisers: tuple[int, ...] | None = None
    ) -> ValueBounds:
        graph = self.graph
        terminal_payoffs, rewards, sign = self._get_signed_payoffs(criterion)
        shift, max_payoff = min(terminal_payoffs.values()), 1.0
        if criterion == SCORE:
            max_score = max(sign * endpoint for endpoint in self.assumed_score_range)
            max_payoff = _enclose_in_floats(max_score - shift)[1]
        bounds = np.zeros((len(graph), 2), np.float64)
        if rewards and graph.rewards is not None:
            bounds = np.array(list(map(_enclose_in_floats, rewards))).take(graph.rewards, 0)
        bounds[list(terminal_payoffs)] = [
            _enclose_in_floats(payoff - shift) for payoff in terminal_payoffs.values()
        ]
        bounds[graph.unexplored_nodes, 1] = max_payoff
        if maximisers is None:
            maximisers = (MAX, MIN) if criterion.is_shared else (MAX,)
        if sign < 0:
            maximisers = tuple(kind for kind in (MAX, MIN) if kind not in maximisers)
        payoffs = Payoffs(bounds, maximisers, inf if rewards else max_payoff, bool(rewards))
        low, high = compute_value_bounds(self.schedule, payoffs, self.budget).T.copy()
        return ValueBounds(low, high, sign, shift, maximisers)

    def prune_suboptimal_moves(self, bounds: ValueBounds, roots: Array) -> "Subgame":
        """Return the subgame without the moves that `bounds` proves suboptimal."""
        graph = self.graph
        is_enabled = np.ones(len(graph.targets), np.bool_)
        for choice_nodes in graph.iter_chunks(graph.choice_nodes):
            counts, edges = graph.counts.take(choice_nodes), graph.get_edges(choice_nodes)
            self.budget.charge_work(4 * len(edges) // EDGES_PER_UNIT)
            worst, best = bounds.get_mover_bounds(graph, choice_nodes, graph.targets.take(edges))
            is_enabled[edges] = best >= np.maximum.reduceat(worst, compute_starts(counts)).repeat(
                counts
            )
        subgame = self.extract_subgame(roots, is_enabled)
        if len(choice_nodes := subgame.graph.choice_nodes):
            counts = subgame.graph.counts.take(choice_nodes)
            successors = subgame.parent_nodes.take(subgame.graph.get_successors(choice_nodes))
            starts, (worst, best) = (
                compute_starts(counts),
                bounds.get_mover_bounds(subgame.graph, choice_nodes, successors),
            )
            has_distinct_targets = np.logical_or.reduceat(
                successors != successors.take(starts).repeat(counts), starts
            )
            subgame.has_proven_ties = not (
                has_distinct_targets & np.logical_or.reduceat(worst != best, starts)
            ).any()
            subgame.initial_strategy[choice_nodes] = find_first_maxima(worst, counts) - starts
        return subgame

    def with_roots(self, roots: Array) -> "Subgame":
        """Return the same graph with different `roots`, without pruning."""
        return Subgame(self.schedule, roots, self.budget)

    def extract_subgame(self, roots: Array, is_enabled: Array) -> "Subgame":
        graph, nodes, edges = self.graph.extract_subgraph(roots, is_enabled, self.budget)
        subgame = Subgame(
            Schedule.from_graph(graph, self.budget), nodes.searchsorted(roots), self.budget
        )
        subgame.parent_nodes = nodes
        subgame.original_edges = (
            edges if self.original_edges is None else self.original_edges.take(edges)
        )
        return subgame

    def collapse_end_components(self) -> tuple["Subgame", Array] | None:
        """Merge each strongly connected set of MAX nodes into one node that has all its exits.

        Also return each edge's id in the new graph, or -1. Return None if such a set has no exit.
        """
        graph, all_nodes = self.graph, make_indexes(len(self.graph))
        sources, targets, is_maximiser = (
            compute_segment_ids(graph.counts),
            graph.targets,
            graph.kinds == MAX,
        )
        is_controlled = is_maximiser.take(sources) & is_maximiser.take(targets)
        controlled_graph = graph.with_edges(sources[is_controlled], targets[is_controlled])
        labels, representatives = (
            Schedule.from_graph(controlled_graph, self.budget).components,
            np.empty(len(graph), np.intp),
        )
        representatives[labels] = all_nodes
        representatives = representatives.take(labels)
        retained_edges = find_nonzero(
            ~is_controlled | (representatives.take(sources) != representatives.take(targets))
        )
        merged_nodes = find_nonzero(representatives != all_nodes)
        sources = np.concatenate((representatives.take(sources.take(retained_edges)), merged_nodes))
        targets = representatives.take(np.concatenate((targets.take(retained_edges), merged_nodes)))
        order = stable_argsort(sources)
        merged = graph.with_edges(sources.take(order), targets.take(order))
        if not merged.counts[is_maximiser].all():
            return None
        edge_ids, sorted_indices = (
            np.full(len(graph.targets), -1, np.intp),
            np.empty(len(order), np.intp),
        )
        sorted_indices[order] = make_indexes(len(order))
        edge_ids[retained_edges] = sorted_indices[: len(retained_edges)]
        return Subgame(Schedule.from_graph(merged, self.budget), self.roots, self.budget), edge_ids

    def select_first_moves(self) -> Array:
        """Return a mask of each node's first edge that makes progress."""
        graph, components = self.graph, self.schedule.components
        offsets = np.zeros(len(graph), np.intp)
        members = find_nonzero(np.isin(components, components.take(self.end_component_nodes)))
        self.budget.charge_work(10 * len(members))
        successor_arrays = np.split(
            graph.get_successors(members), graph.counts.take(members).cumsum()[:-1]
        )
        successors = dict(
            zip(members.tolist(), (array.tolist() for array in successor_arrays), strict=False)
        )
        get_kind = graph.kinds.tolist().__getitem__
        progress_moves = select_progress_moves(
            list(successors), successors.__getitem__, (get_kind, make_cooperative(get_kind))
        )
        for node, (target,) in progress_moves.items():
            offsets[node] = successors[node].index(target)
        is_first = np.zeros(len(graph.targets), np.bool_)
        is_first[(graph.starts + offsets)[graph.counts > 0]] = True
        return is_first


def _enclose_in_floats(number: Fraction) -> tuple[float, float]:
    nearest = float(number)
    return (
        nearest if nearest <= number else nextafter(nearest, -inf),
        nearest if nearest >= number else nextafter(nearest, inf),
    )
