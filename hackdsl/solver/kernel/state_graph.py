"""Grow the graph of a game with no secrets in a kernel, and read it as an `ArrayGraph`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import gcd, lcm

import numpy as np

from hackdsl.dice.distribution import Distribution
from hackdsl.runtime.host import Frame
from hackdsl.solver.explore.graph import CHANCE, TERMINAL, Terminal
from hackdsl.solver.graph.vectorised.array_graph import ArrayGraph, WeightTable
from hackdsl.solver.graph.vectorised.arrays import Array
from hackdsl.solver.kernel.enumeration import EnumeratingProgram
from hackdsl.solver.kernel.routines import breadth_first
from hackdsl.solver.kernel.routines.breadth_first import (
    COUNT,
    EDGE_BYTES,
    GUIDE,
    KIND,
    NODE_BYTES,
    REWARD,
    SIGNATURE,
    START,
    Search,
)
from hackdsl.solver.kernel.routines.memory import Vector
from hackdsl.solver.kernel.routines.outcomes import NUMBERED
from hackdsl.values import Value
from hackdsl.wasm.language import WORD_BYTES

EXPORTS = breadth_first.add_node, breadth_first.add_root, breadth_first.expand_nodes

_RESERVED_NODES = 2  # `UNKNOWN` and `NONTERMINATING`.
_TOKENS_PER_UNIT, _UNITS_PER_TERMINAL = 2, 10


class StateGraph:
    """`program` must export `EXPORTS`."""

    def __init__(self, program: EnumeratingProgram) -> None:
        self.program, heap = program, program.heap
        self._nodes, self._codes, self._edges = (heap.allocate_struct(Vector) for _ in range(3))
        self._search = heap.allocate_struct(
            Search,
            states=heap.allocate_code_table(),
            nodes=self._nodes,
            codes=self._codes,
            edges=self._edges,
        )
        for _ in range(_RESERVED_NODES):
            program.call(breadth_first.add_node, self._search, TERMINAL, 0)
        self._weights: list[int] = []
        self._totals: list[int] = []
        self._weight_offsets: dict[int, int] = {}  # By signature.
        self._terminals: dict[int, Terminal] = {}

    @property
    def node_count(self) -> int:
        return self.program.heap.get_field(self._nodes, "byte_count") // NODE_BYTES

    @property
    def edge_count(self) -> int:
        return self.program.heap.get_field(self._edges, "byte_count") // EDGE_BYTES

    @property
    def depth(self) -> int:
        return self.program.heap.get_field(self._search, "depth")

    def add_root(self, position: tuple[Frame, int] | None) -> int:
        """Return the node of `position`, or of the start of the game."""
        node: int = self.program.call(
            breadth_first.add_root, self._search, self.program.prepare_root(position)
        )
        return node

    def expand_nodes(self, max_nodes: int, max_edges: int, max_depth: int) -> bool:
        """Explore until the graph is complete, which gives True, or one limit is passed."""
        self.program.prepare_root(None)
        limits = max_nodes, max_edges, max_depth
        return bool(self.program.call(breadth_first.expand_nodes, self._search, *limits))

    def _read_code(self, node: int) -> int:
        heap = self.program.heap
        return heap.read_words(heap.get_field(self._codes, "data") + WORD_BYTES * node, 1)[0]

    def install_guide(self, ranks: Array) -> int:
        """Store the rank of each edge, and return the address for `select_guide`."""
        heap = self.program.heap
        address = heap.allocate_copy(ranks.astype(np.uint8).tobytes())
        heap.discard_checkpoint()
        return address

    def select_guide(self, ranks_address: int, min_rank: int) -> None:
        """Have other programs of this kernel follow the moves of at least `min_rank`."""
        self.program.heap.set_fields(
            GUIDE,
            search=self._search,
            ranks=ranks_address,
            min_rank=min_rank,
        )

    def to_array_graph(self) -> ArrayGraph:
        heap = self.program.heap
        nodes = np.frombuffer(heap.read_vector(self._nodes), np.int32).reshape(-1, REWARD + 1)
        kinds = nodes[:, KIND].astype(np.int8)
        numbered = heap.read_vector_words(NUMBERED)
        for node in np.flatnonzero(kinds == TERMINAL)[_RESERVED_NODES + len(self._terminals) :]:
            heap.budget.charge_work(_UNITS_PER_TERMINAL)
            key = heap.read_entry(-self._read_code(int(node)))
            self._terminals[int(node)] = self.program.decode_terminal(key)
        signatures = nodes[:, SIGNATURE] - (first := int(nodes[:, SIGNATURE].min()))
        offsets = np.zeros(int(signatures.max()) + 1, np.int32)
        for index in np.flatnonzero(np.bincount(signatures[kinds == CHANCE])).tolist():
            offsets[index] = self._locate_weights(first + index, numbered)
        rewards, reward_values = None, [0]
        if nodes[:, REWARD].any():
            is_used = np.bincount(nodes[:, REWARD]) > 0
            rewards = (is_used.cumsum(dtype=np.int32) - 1).take(nodes[:, REWARD])
            entries = (numbered[number] for number in np.flatnonzero(is_used[1:]).tolist())
            reward_values += [heap.decode_word(heap.read_entry(entry)[1]) for entry in entries]
        return ArrayGraph(
            kinds,
            nodes[:, START].copy(),
            nodes[:, COUNT].copy(),
            np.frombuffer(heap.read_vector(self._edges), np.int32),
            offsets.take(signatures),
            WeightTable(self._weights[:], self._totals[:]),
            dict(self._terminals),
            rewards,
            reward_values,
        )

    def _locate_weights(self, signature: int, numbered: Sequence[int]) -> int:
        if signature not in self._weight_offsets:
            heap = self.program.heap
            if signature < 0:
                weights, total = [1] * -signature, -signature
            else:
                tokens = heap.read_entry(numbered[signature])[1:]
                heap.budget.charge_work(len(tokens) // _TOKENS_PER_UNIT)
                weights, total = _replay_paths(tokens, self.program.kernel.sites.distributions)
            self._weight_offsets[signature] = len(self._weights)
            self._weights += weights
            self._totals += [total] * len(weights)
        return self._weight_offsets[signature]


def _replay_paths(
    tokens: Sequence[int], distributions: Sequence[Distribution[Value]]
) -> tuple[list[int], int]:
    """Return the exact weight of each outcome of a signature, and their total.

    Any weight that was truncated comes last.
    """
    outcome_count = max(tokens) + 1
    weights_by_total = defaultdict[int, list[int]](lambda: [0] * outcome_count)
    # For each fork: the weights of its other results, and the path's weight and total before it.
    forks: list[tuple[Iterator[int], int, int]] = []
    weight = total = 1
    for token in tokens:
        if token < 0:
            distribution = distributions[-1 - token]
            forks.append((iter(distribution.weights.values()), weight, total * distribution.total))
        else:
            weights_by_total[total][token] += weight
        while forks and (factor := next(forks[-1][0], None)) is None:
            forks.pop()
        if forks and factor is not None:
            weight, total = forks[-1][1] * factor, forks[-1][2]
    common = lcm(*weights_by_total)
    scales = [common // total for total in weights_by_total]
    weights = [
        int(sum(weight * scale for weight, scale in zip(column, scales, strict=True)))
        for column in zip(*weights_by_total.values(), strict=True)
    ]
    weights += [truncated] if (truncated := common - sum(weights)) else []
    divisor = gcd(*weights)
    return [weight // divisor for weight in weights], common // divisor
