"""Evaluate rule lists on a game's explored graph, against an opponent's best reply.

The graph has the true states. Rules read only what their seat sees, so their value on it is right
in spite of secrets. An opponent, though, is taken to see everything.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hackdsl.analysis.strategy.actions import Action
from hackdsl.analysis.strategy.decision_graph import DECISION, DecisionGraph
from hackdsl.analysis.strategy.decisions import Array, DecisionTable, Evaluator
from hackdsl.analysis.strategy.rule_lists import RuleList
from hackdsl.solver.explore.graph import CHANCE, MAX, MIN, Graph
from hackdsl.solver.objective import Criterion

_MAX_SWEEPS, _VALUE_TOLERANCE, _MASS_TOLERANCE, _TIE_TOLERANCE = 200, 1e-6, 1e-3, 1e-9
_MAX_RESTARTS, _RESTART_EDGES, _MAX_EDITS, _EDIT_EDGES = 4, 30_000, 200, 1_000_000
_SWEEPS_PER_CYCLE = 10  # A typical number.
# The cost of a sweep, in nanoseconds.
_TICKS_PER_BATCH, _TICKS_PER_EDGE = 12_000, 8


class _Batch(NamedTuple):
    """Nodes of one kind, of which none depends on another except through a cycle."""

    kind: int
    nodes: Array
    targets: Array
    sources: Array  # By edge, a position in `nodes`.
    starts: Array  # By node, its first edge.
    weights: Array  # By edge: a probability, or for a decision its row of the table.


class GraphEvaluator(Evaluator):
    def __init__(
        self, graph: DecisionGraph, actions: Sequence[Action], criterion: Criterion, max_ticks: int
    ) -> None:
        self._actions, self._root = actions, graph.get_root()
        self._ticks, self._max_ticks = 0, max_ticks
        self._table, self._row_targets = graph.build_table()
        self._decision_nodes = np.array(list(graph.first_rows), int)
        self.undefined_features = set(self._table.find_undefined_features())
        payoffs = {
            node: float(criterion.get_payoff(terminal.outcome, terminal.score))
            for terminal, node in graph.terminals.items()
        }
        # Iteration starts from the worst payoff, which nontermination therefore gets.
        self._initial_values = np.full(len(graph.kinds), min(0, *payoffs.values(), 0), float)
        self._initial_values[list(payoffs)] = list(payoffs.values())
        self._tolerance = _VALUE_TOLERANCE * max(1, np.abs(self._initial_values).max())
        heights, self._has_cycle = _compute_heights(graph, self._root)
        groups: dict[tuple[int, int], list[int]] = {}
        for node, height in heights.items():
            if graph.targets[node]:
                kind = DECISION if node in graph.first_rows else graph.kinds[node]
                groups.setdefault((height, kind), []).append(node)
        self._batches = [_build_batch(graph, key[1], groups[key]) for key in sorted(groups)]
        self._edge_count = sum(len(batch.targets) for batch in self._batches)
        edges = self._edge_count * (_SWEEPS_PER_CYCLE if self._has_cycle else 1) + 1
        self.edit_count = max(self.edit_count, min(_MAX_EDITS, _EDIT_EDGES // edges))
        self.restart_count = min(_MAX_RESTARTS, _RESTART_EDGES // edges)

    @property
    def used_share(self) -> float:
        return self._ticks / self._max_ticks

    def _build_policy(self, rule_list: RuleList, exploration: float = 0) -> Array:
        """Return the probability of each row."""
        table = self._table
        policy = exploration / np.bincount(table.decisions)[table.decisions]
        policy[table.play_rules(rule_list.expand(self._actions))[0]] += 1 - exploration
        return policy

    def _compute_values(self, policies: Array) -> Array:
        """Return the value of each node under each column of `policies`."""
        values = np.repeat(self._initial_values[:, None], policies.shape[1], 1)
        for _ in range(_MAX_SWEEPS if self._has_cycle else 1):
            previous_values = values.copy()
            for kind, nodes, targets, _, starts, weights in self._batches:
                successors = values[targets]
                if kind in (CHANCE, DECISION):
                    successors *= weights[:, None] if kind == CHANCE else policies[weights]
                reduction = np.maximum if kind == MAX else np.minimum if kind == MIN else np.add
                values[nodes] = reduction.reduceat(successors, starts)
            self._ticks += _TICKS_PER_BATCH * len(self._batches)
            self._ticks += _TICKS_PER_EDGE * self._edge_count * policies.shape[1]
            if np.abs(values - previous_values).max() < self._tolerance:
                break
        return values

    def compute_values(self, rule_lists: Sequence[RuleList]) -> Array:
        policies = np.stack(list(map(self._build_policy, rule_lists)), axis=1)
        return np.asarray(self._compute_values(policies)[self._root])

    def select_best(self, rule_lists: Sequence[RuleList], penalties: Array) -> int:
        scores = self.compute_values(rule_lists) - penalties
        return int(np.argmax(scores > scores.max() - self._tolerance))

    def tabulate(self, rule_list: RuleList, exploration: float) -> tuple[DecisionTable, Array]:
        policy = self._build_policy(rule_list, exploration)
        values = self._compute_values(policy[:, None])[:, 0]
        probabilities = [_compute_probabilities(batch, policy, values) for batch in self._batches]
        visits, pending = np.zeros(len(values)), np.zeros(len(values))
        pending[self._root] = 1
        for _ in range(_MAX_SWEEPS):
            moved_mass = 0.0
            for batch, shares in zip(self._batches[::-1], probabilities[::-1], strict=True):
                mass, pending[batch.nodes] = pending[batch.nodes], 0
                visits[batch.nodes] += mass
                moved_mass += mass.sum()
                np.add.at(pending, batch.targets, mass[batch.sources] * shares)
            self._ticks += _TICKS_PER_BATCH * len(self._batches)
            if not self._has_cycle or moved_mass < _MASS_TOLERANCE:
                break
        weights = visits[self._decision_nodes][self._table.decisions]
        return self._table, weights * values[self._row_targets]


def _compute_probabilities(batch: _Batch, policy: Array, values: Array) -> Array:
    """Return the probability of each edge. A side that plays best draws evenly among ties."""
    if batch.kind in (CHANCE, DECISION):
        return batch.weights if batch.kind == CHANCE else policy[batch.weights]
    successors = values[batch.targets] * (1 if batch.kind == MAX else -1)
    highest = np.maximum.reduceat(successors, batch.starts)[batch.sources]
    is_best = (successors >= highest - _TIE_TOLERANCE).astype(float)
    return np.asarray(is_best / np.add.reduceat(is_best, batch.starts)[batch.sources])


def _build_batch(graph: DecisionGraph, kind: int, nodes: list[int]) -> _Batch:
    counts = np.array([len(graph.targets[node]) for node in nodes])
    targets = np.array([target for node in nodes for target in graph.targets[node]])
    sources, starts = np.repeat(np.arange(len(nodes)), counts), np.cumsum(counts) - counts
    if kind == DECISION:
        first_rows = np.array([graph.first_rows[node] for node in nodes])
        weights = (first_rows - starts)[sources] + np.arange(len(targets))
    else:
        weights = np.array(
            [float(weight / graph.totals[node]) for node in nodes for weight in graph.weights[node]]
        )
    return _Batch(kind, np.array(nodes), targets, sources, starts, weights)


def _compute_heights(graph: Graph, root: int) -> tuple[dict[int, int], bool]:
    """Return each node's longest path to a leaf without back edges, and whether there are any."""
    heights, visited, has_cycle = dict[int, int](), {root}, False
    stack = [(root, iter(graph.targets[root]))]
    while stack:
        node, successors = stack[-1]
        for successor in successors:
            if successor not in visited:
                visited.add(successor)
                stack.append((successor, iter(graph.targets[successor])))
                break
        else:
            target_heights = [heights.get(target, -1) for target in graph.targets[node]]
            has_cycle |= -1 in target_heights
            heights[node] = 1 + max(target_heights, default=-1)
            stack.pop()
    return heights, has_cycle
