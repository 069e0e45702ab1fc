"""An evaluation order of a graph's components, which `routines.ordering` computes.

Each cyclic component has a feedback vertex set, which every cycle passes through. Given the values
of the feedback vertices, the other nodes can be evaluated in order.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hackdsl.limits import Budget
from hackdsl.solver.explore.graph import MAX, MIN
from hackdsl.solver.graph.routines.ordering import (
    ACYCLIC,
    FEEDBACK_VERTEX,
    FRAME_ITEMS,
    GRAPH,
    order_nodes,
)
from hackdsl.solver.graph.vectorised.array_graph import EDGES_PER_UNIT, STEP_COST, ArrayGraph
from hackdsl.solver.graph.vectorised.arrays import (
    Array,
    compute_starts,
    find_nonzero,
)
from hackdsl.solver.graph.vectorised.graph_kernel import open_graph_kernel

_RESULT_NAMES = "order", "components", "levels", "roles"


@dataclass(frozen=True)
class Schedule:
    """The evaluation order of `graph`. All arrays but `order` are indexed by node."""

    graph: ArrayGraph
    order: Array  # The nodes, by component, with successors first.
    components: Array
    levels: Array  # A component's level is above those of its successors.
    roles: Array  # `ACYCLIC`, `FEEDBACK_VERTEX` or `CYCLE_MEMBER`.

    @classmethod
    def from_graph(cls, graph: ArrayGraph, budget: Budget) -> "Schedule":
        with open_graph_kernel(graph, budget, order_nodes) as kernel:
            allocate, array_bytes = kernel.heap.allocate_bytes, 4 * len(graph)
            results = {name: allocate(array_bytes) for name in _RESULT_NAMES}
            kernel.heap.set_fields(
                GRAPH,
                marks=allocate(array_bytes),
                pending=allocate(array_bytes),
                frames=allocate(FRAME_ITEMS * array_bytes),
                **results,
            )
            kernel.run()
            return cls(graph, *(kernel.read_array(start, len(graph)) for start in results.values()))

    @cached_property
    def max_feedback_count(self) -> int:
        return int(np.bincount(self.components[self.roles == FEEDBACK_VERTEX], minlength=1).max())

    def find_end_component_nodes(
        self, budget: Budget, staying_sides: tuple[int, ...] = (MAX, MIN)
    ) -> Array:
        """Return the nodes from which `staying_sides` can keep play in its component forever."""
        graph, can_stay = self.graph, self.roles != ACYCLIC
        nodes = find_nonzero(can_stay)
        while len(nodes):
            retained = []
            for chunk in graph.iter_chunks(nodes):
                counts, successors = graph.counts.take(chunk), graph.get_successors(chunk)
                is_internal = self.components.take(successors) == self.components.take(
                    chunk
                ).repeat(counts)
                staying_counts = np.add.reduceat(
                    can_stay.take(successors) & is_internal, compute_starts(counts), dtype=np.intp
                )
                required_counts = np.where(
                    np.isin(graph.kinds.take(chunk), staying_sides), 1, counts
                )
                can_stay[chunk] = staying_counts >= required_counts
                retained.append(chunk[staying_counts >= required_counts])
                budget.charge_work(3 * STEP_COST + len(successors) // EDGES_PER_UNIT)
            if sum(map(len, retained)) == len(nodes):
                break
            nodes = np.concatenate(retained)
        return nodes
