"""Certain bounds for a graph that the closures explored, and that is truncated or incomplete."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from hackdsl.limits import Budget
from hackdsl.solver.explore.choices import ChoiceGraph
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.graph.vectorised.answers import build_odds, compute_move_values
from hackdsl.solver.graph.vectorised.array_graph import ArrayGraph
from hackdsl.solver.graph.vectorised.best_play import PLAYED, TIED, ArraySolver
from hackdsl.solver.graph.vectorised.markov_chains import compute_float_terminals
from hackdsl.solver.objective import Objective
from hackdsl.solver.results import MoveValue, Odds
from hackdsl.values import Number

# However small the budget that truncated the graph, there is enough work to bound its values.
_MIN_WORK = 4_000_000


class PartialBounds:
    """Its methods may raise UnsupportedProblemError."""

    def __init__(self, graph: ChoiceGraph, objective: Objective) -> None:
        self._graph = graph
        self._objective = objective
        budget = Budget(max(graph.budget.limit.maximum, _MIN_WORK))
        self._solver = ArraySolver(ArrayGraph.from_graph(graph), objective.criteria, budget)

    def compute_odds(self, root: int, truncation_reason: str) -> Odds:
        root_values = self._solver.solve(np.array([root], np.intp), exact=False)
        plan = self._graph.machine.plan
        return build_odds(self._solver, root_values, self._objective, plan, truncation_reason)

    def compute_terminal_probabilities(self, root: int) -> dict[Terminal, Fraction]:
        """The graph must have no choices."""
        return compute_float_terminals(self._solver.full_game.with_roots(np.array([root], np.intp)))

    def evaluate_moves(
        self, node: int, targets: Sequence[int], accrued_reward: Number
    ) -> list[MoveValue]:
        return compute_move_values(
            self._solver, self._objective, [node, *targets], accrued_reward, exact=False
        )

    def _get_ranked_targets(self, node: int, min_rank: int) -> Sequence[int]:
        graph = self._solver.graph
        if node >= len(graph):
            return ()
        edges = graph.get_edge_slice(node)
        targets: list[int] = graph.targets[edges][
            self._solver.all_ranks[edges] >= min_rank
        ].tolist()
        return targets

    def get_best_targets(self, node: int) -> Sequence[int]:
        """As in `GraphSolver`, but empty for a node that was not explored."""
        return self._get_ranked_targets(node, PLAYED)

    def get_tied_targets(self, node: int, criterion_index: int) -> Sequence[int]:
        return self._get_ranked_targets(node, TIED)

    def get_maximin_target(self, node: int) -> int | None:
        """Return the target with the best proven value for the mover, if `node` was explored."""
        graph, nodes = self._solver.graph, np.array([node], np.intp)
        if node >= len(graph) or not graph.counts[node]:
            return None
        targets = graph.get_successors(nodes)
        proven_values, _ = self._solver.primary_bounds.get_mover_bounds(graph, nodes, targets)
        return int(targets[proven_values.argmax()])
