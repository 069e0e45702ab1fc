"""Explore the graph of a game with secrets, a batch of beliefs at a time.

Noisy evidence rules nothing out, so many beliefs have the same support with other weights. Their
successors are the same linear function of those weights, which numpy computes for all at once.
"""

from typing import TypeAlias

import numpy as np

from hackdsl.solver.explore.beliefs import BeliefGraph
from hackdsl.solver.explore.graph import CHANCE, NONTERMINATING, UNKNOWN
from hackdsl.solver.graph.vectorised.array_graph import (
    STEP_COST,
    ArrayGraph,
    GraphBuilder,
    WeightTable,
)
from hackdsl.solver.graph.vectorised.arrays import Array, make_indexes
from hackdsl.solver.results import StateLimitError, UnsupportedProblemError

Support: TypeAlias = tuple[int, ...]
Columns: TypeAlias = dict[int, Array]  # By state: its weight in each belief.

_MAX_WEIGHT = 2**62
_WEIGHTS_PER_UNIT = 8
_NODE_BYTES, _EDGE_BYTES, _KEY_BYTES = 180, 70, 110


class BeliefBatchExplorer(GraphBuilder):
    """For a game with no formula, no counter and no secret that the GM has set."""

    def __init__(self, beliefs: BeliefGraph, max_bytes: int) -> None:
        super().__init__()
        self._beliefs, self._remaining_bytes = beliefs, max_bytes
        self._weights: list[int] = []
        self._totals: list[int] = []
        self._nodes_by_support: dict[Support, dict[bytes, int]] = {}
        self._worklist: dict[Support, list[tuple[Array, Array]]] = {}

    def explore_from(self, start: int) -> tuple[Array, ArrayGraph]:
        """Return the roots and the graph that follows from the node `start`."""
        weights = self._beliefs.get_weights(start)
        _require_small(sum(weights.values()))
        root = self._intern_beliefs(
            {state: np.array([weight], np.int64) for state, weight in weights.items()}
        )
        while self._worklist:
            support = next(iter(self._worklist))
            nodes, table = map(np.concatenate, zip(*self._worklist.pop(support), strict=True))
            self._expand_beliefs(nodes, dict(zip(support, table.T.copy(), strict=True)))
        return root, self._build_graph(
            WeightTable(self._weights, self._totals, has_few_totals=False)
        )

    def _charge_work(self, node_count: int, edge_count: int) -> None:
        self._reserve_bytes(node_count * _NODE_BYTES + edge_count * _EDGE_BYTES)

    def _reserve_bytes(self, byte_count: int) -> None:
        self._remaining_bytes -= byte_count
        if self._remaining_bytes < 0:
            raise StateLimitError

    def _intern_beliefs(self, columns: Columns, is_shared: bool = True) -> Array:
        """Beliefs that are not shared get new nodes, and merge a step later."""
        support, size = tuple(sorted(columns)), len(next(iter(columns.values())))
        self._beliefs.budget.charge_work(
            len(support) * (STEP_COST // 4 + size // _WEIGHTS_PER_UNIT)
        )
        if (terminal := self._beliefs.get_common_terminal(support)) is not None:
            node = (
                terminal
                if terminal in (UNKNOWN, NONTERMINATING)
                else self._intern_terminal(self._beliefs.keys[terminal])
            )
            return np.full(size, node, np.intp)
        if not (is_shared or self._beliefs.is_at_choice(support[0])):
            self._expand_beliefs(nodes := self._add_nodes(size), columns)
            return nodes
        table = np.stack([columns[state] for state in support], axis=1)
        table //= np.gcd.reduce(table, axis=1, keepdims=True)
        nodes_by_key, first = self._nodes_by_support.setdefault(support, {}), len(self)
        offset, keys = first - len(nodes_by_key), table.view(f"V{table[0].nbytes}").ravel().tolist()
        nodes = np.array(
            [nodes_by_key.setdefault(key, len(nodes_by_key) + offset) for key in keys], np.intp
        )
        new, rows = np.unique(nodes, return_index=True)
        if len(rows := rows[new >= first]):
            self._reserve_bytes(len(rows) * (_KEY_BYTES + 2 * table[0].nbytes))
            self._worklist.setdefault(support, []).append((self._add_nodes(len(rows)), table[rows]))
        return nodes

    def _expand_beliefs(self, nodes: Array, columns: Columns) -> None:
        beliefs = self._beliefs
        if beliefs.is_at_choice(min(columns)):
            kind, moves = beliefs.apply_all_moves(columns)
            self._add_targets(
                nodes,
                kind,
                [self._intern_beliefs(successor, is_shared=False) for successor in moves],
            )
            return
        scale = beliefs.compute_scale(columns)
        _require_small(int(_sum_weights(columns).max()) * scale)
        groups = beliefs.split_belief(columns, scale)
        targets = list(map(self._intern_beliefs, groups))
        self._weight_offsets.array[nodes] = len(self._weights) + make_indexes(len(nodes)) * len(
            groups
        )
        self._weights += (
            np.stack([_sum_weights(group) for group in groups], axis=1).ravel().tolist()
        )
        self._totals += (_sum_weights(columns) * scale).astype(object).repeat(len(groups)).tolist()
        self._add_targets(nodes, CHANCE, targets)

    def _add_targets(self, nodes: Array, kind: int, targets: list[Array]) -> None:
        edges = self._link_nodes(nodes, kind, np.full(len(nodes), len(targets), np.intp))
        self._targets.array[edges] = np.stack(targets, axis=1).ravel()


def _sum_weights(columns: Columns) -> Array:
    total: Array = np.add.reduce(list(columns.values()))
    return total


def _require_small(total: int) -> None:
    if total > _MAX_WEIGHT:
        raise UnsupportedProblemError
