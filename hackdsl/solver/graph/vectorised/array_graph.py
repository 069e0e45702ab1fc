"""A game graph in arrays, with the same node kinds and first two nodes as `Graph`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from hackdsl.limits import Budget
from hackdsl.solver.explore.graph import (
    CHANCE,
    MAX,
    MIN,
    NONTERMINATING,
    TERMINAL,
    UNEXPANDED,
    UNKNOWN,
    Graph,
    Terminal,
)
from hackdsl.solver.graph.vectorised.arrays import (
    Array,
    DynamicArray,
    compute_segment_ids,
    compute_starts,
    concatenate_ranges,
    find_distinct,
    find_nonzero,
    make_indexes,
)
from hackdsl.values import Number

# The edges processed for one work unit, in a pass that only copies or indexes arrays.
EDGES_PER_UNIT = 40
# The overhead of the numpy calls in one step of such a pass, in work units.
STEP_COST = 15
# The memory for solving a graph that each unit of the budget allows: under 1 GB by default.
BYTES_PER_UNIT = 42


def count_spare_work(budget: Budget) -> int:
    """Return how long an iteration may run, and still reserve work for the rest of the graph."""
    return budget.remaining - budget.limit.maximum // 4


@dataclass(frozen=True)
class WeightTable:
    """Edge probabilities as weights over totals. Many nodes share one slice of the table."""

    weights: Sequence[int]
    totals: Sequence[int]
    has_few_totals: bool = True  # Whether the totals have a small common multiple.

    @cached_property
    def probabilities(self) -> Array:
        pairs = zip(self.weights, self.totals, strict=True)
        return np.array([weight / total for weight, total in pairs] or [1], np.float64)


@dataclass(frozen=True)
class ArrayGraph:
    kinds: Array
    starts: Array  # By node: the offset of its first edge in `targets`.
    counts: Array
    targets: Array
    weight_offsets: Array  # By chance node: the offset of its first edge in `weights`.
    weights: WeightTable
    terminals: Mapping[int, Terminal]
    # By node: the index of its reward in `reward_values`. None if the graph has no rewards.
    rewards: Array | None = None
    reward_values: Sequence[Number] = ()

    def __len__(self) -> int:
        return len(self.kinds)

    @classmethod
    def from_graph(cls, graph: Graph) -> "ArrayGraph":
        counts = np.array(list(map(len, graph.targets)), np.intp)
        totals = [
            total
            for total, node_weights in zip(graph.totals, graph.weights, strict=True)
            for _ in node_weights
        ]
        reward_values = list(dict.fromkeys([0, *graph.rewards.values()]))
        reward_indexes = {value: index for index, value in enumerate(reward_values)}
        rewards = np.zeros(len(counts), np.intp)
        rewards[list(graph.rewards)] = [reward_indexes[value] for value in graph.rewards.values()]
        return cls(
            np.array(graph.kinds, np.int8),
            compute_starts(counts),
            counts,
            np.fromiter(chain.from_iterable(graph.targets), np.int32),
            compute_starts(np.array(list(map(len, graph.weights)), np.intp)),
            WeightTable(list(map(int, chain.from_iterable(graph.weights))), list(map(int, totals))),
            {node: terminal for terminal, node in graph.terminals.items()},
            rewards if graph.rewards else None,
            reward_values,
        )

    @property
    def unexplored_nodes(self) -> Array:
        """The nodes that represent unexplored play."""
        return np.append(find_nonzero(self.kinds == UNEXPANDED), UNKNOWN)

    @cached_property
    def is_truncated(self) -> bool:
        return bool((self.kinds == UNEXPANDED).any() or (self.targets == UNKNOWN).any())

    @cached_property
    def choice_nodes(self) -> Array:
        """The nodes that have more than one move."""
        return find_nonzero(((self.kinds == MAX) | (self.kinds == MIN)) & (self.counts > 1))

    def get_edges(self, nodes: Array) -> Array:
        return concatenate_ranges(self.starts.take(nodes), self.counts.take(nodes))

    def get_edge_slice(self, node: int) -> slice:
        return slice(self.starts[node], self.starts[node] + self.counts[node])

    def get_successors(self, nodes: Array) -> Array:
        return self.targets.take(self.get_edges(nodes)).astype(np.intp)

    def iter_chunks(self, nodes: Array, max_edges: int = 2**17) -> Iterator[Array]:
        """Split `nodes` into chunks of about `max_edges` edges, so temporaries fit in the cache."""
        cumulative_counts = self.counts.take(nodes).cumsum(dtype=np.int64)
        if len(cumulative_counts) and cumulative_counts[-1] <= max_edges:
            yield nodes
        elif len(cumulative_counts):
            split_indices = np.unique(
                cumulative_counts.searchsorted(
                    np.arange(max_edges, cumulative_counts[-1], max_edges, dtype=np.int64)
                )
            )
            yield from np.split(nodes, split_indices[split_indices > 0])

    def with_edges(self, sources: Array, targets: Array) -> "ArrayGraph":
        """Return a graph with the same nodes and new edges, which must be sorted by source."""
        counts = np.bincount(sources, minlength=len(self))
        return replace(
            self, starts=compute_starts(counts), counts=counts, targets=targets.astype(np.int32)
        )

    def _find_reachable(self, roots: Array, is_enabled: Array, budget: Budget) -> Array:
        """Return the mask of the nodes that are reachable from `roots` by enabled edges."""
        visited, scratch = np.zeros(len(self), np.bool_), np.empty(len(self), np.intp)
        frontier = np.append(roots, [UNKNOWN, NONTERMINATING]).astype(np.intp)
        visited[frontier] = True
        while len(frontier):
            discovered = []
            for chunk in self.iter_chunks(frontier):
                edges = self.get_edges(chunk)
                successors = self.targets.take(edges[is_enabled.take(edges)]).astype(np.intp)
                budget.charge_work(STEP_COST + len(edges) // EDGES_PER_UNIT)
                discovered.append(find_distinct(successors[~visited.take(successors)], scratch))
                visited[discovered[-1]] = True
            frontier = np.concatenate(discovered)
        return visited

    def extract_subgraph(
        self, roots: Array, is_enabled: Array, budget: Budget
    ) -> tuple["ArrayGraph", Array, Array]:
        """Return the subgraph reachable by enabled edges, and its node and edge ids in this graph.

        Only choice edges may be disabled, and each node must keep at least one.
        """
        visited = self._find_reachable(roots, is_enabled, budget)
        nodes, sizes, edge_chunks = find_nonzero(visited), [], []
        for chunk in self.iter_chunks(nodes):
            edges = self.get_edges(chunk)
            flags, segment_ids = (
                is_enabled.take(edges),
                compute_segment_ids(self.counts.take(chunk)),
            )
            sizes.append(np.bincount(segment_ids[flags], minlength=len(chunk)))
            edge_chunks.append(edges[flags].astype(np.int32))
        counts, edges = np.concatenate(sizes), np.concatenate(edge_chunks)
        new_ids = visited.cumsum(dtype=np.int32) - 1
        graph = replace(
            self,
            kinds=self.kinds.take(nodes),
            starts=compute_starts(counts),
            counts=counts,
            targets=np.concatenate(
                [new_ids.take(self.targets.take(edge_chunk)) for edge_chunk in edge_chunks]
            ),
            weight_offsets=self.weight_offsets.take(nodes),
            terminals={
                int(new_ids[node]): terminal
                for node, terminal in self.terminals.items()
                if visited[node]
            },
            rewards=None if self.rewards is None else self.rewards.take(nodes),
        )
        return graph, nodes, edges

    def to_scalar_graph(self, budget: Budget) -> Graph:
        """Convert to a `Graph` with the same node ids, for `GraphSolver`."""
        graph, table = _ExpandedGraph(budget), self.weights
        targets = self.targets.tolist()
        rows = (
            array[2:].tolist()
            for array in (self.kinds, self.starts, self.counts, self.weight_offsets)
        )
        for kind, start, count, weight_offset in zip(*rows, strict=True):
            node = graph.add_node(None)
            if node in self.terminals:
                graph.keys[node], graph.kinds[node] = self.terminals[node], kind
                graph.terminals[self.terminals[node]] = node
            elif kind == CHANCE:
                weights: dict[int, int] = {}
                for weight_index, target in enumerate(
                    targets[start : start + count], weight_offset
                ):
                    weights[target] = weights.get(target, 0) + table.weights[weight_index]
                graph.set_chance(node, weights, table.totals[weight_offset])
            else:
                graph.set_choice(node, kind, targets[start : start + count])
        if self.rewards is not None:
            reward_nodes = find_nonzero(self.rewards)
            reward_values = map(
                self.reward_values.__getitem__, self.rewards.take(reward_nodes).tolist()
            )
            graph.rewards = dict(zip(reward_nodes.tolist(), reward_values, strict=True))
        budget.charge_work(2 * len(self) + len(targets) // 4)
        return graph


class GraphBuilder(ABC):
    """Builds an `ArrayGraph` in batches of nodes."""

    def __init__(self) -> None:
        self._kinds = DynamicArray(np.int8, [TERMINAL, TERMINAL])
        self._starts, self._counts, self._weight_offsets = (
            DynamicArray(np.int32, [0, 0]) for _ in range(3)
        )
        self._targets = DynamicArray(np.int32)
        self._terminals: dict[Terminal, int] = {}

    def __len__(self) -> int:
        return len(self._kinds)

    @abstractmethod
    def _charge_work(self, node_count: int, edge_count: int) -> None:
        """Charge for nodes and edges before they are added. Raise if they exceed the budget."""

    def _add_nodes(self, count: int, kind: int = UNEXPANDED) -> Array:
        self._charge_work(count, 0)
        self._kinds.append_zeros(count)[:] = kind
        for array in (self._starts, self._counts, self._weight_offsets):
            array.append_zeros(count)
        return make_indexes(count) + (len(self) - count)

    def _intern_terminal(self, terminal: Terminal) -> int:
        if terminal not in self._terminals:
            self._terminals[terminal] = int(self._add_nodes(1, TERMINAL)[0])
        return self._terminals[terminal]

    def _add_edges(self, count: int) -> Array:
        """Append `count` edges, which target UNKNOWN until they are assigned."""
        self._charge_work(0, count)
        self._targets.append_zeros(count)
        return np.arange(len(self._targets) - count, len(self._targets), dtype=np.intp)

    def _link_nodes(self, nodes: Array, kinds: Array | int, counts: Array) -> Array:
        """Set the kinds of unexpanded `nodes`, allocate their edges, and return the edge ids."""
        self._kinds.array[nodes], self._counts.array[nodes] = kinds, counts
        self._starts.array[nodes] = compute_starts(counts) + len(self._targets)
        return self._add_edges(int(counts.sum()))

    def _build_graph(self, weights: WeightTable) -> ArrayGraph:
        return ArrayGraph(
            self._kinds.array,
            self._starts.array,
            self._counts.array,
            self._targets.array,
            self._weight_offsets.array,
            weights,
            {node: terminal for terminal, node in self._terminals.items()},
        )


class _ExpandedGraph(Graph):
    def expand(self, node: int) -> None:
        raise AssertionError(f"node {node} is already expanded")
