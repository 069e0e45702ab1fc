"""Proven floating-point bounds on every node's value, which `routines.bounds` computes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hackdsl.limits import Budget
from hackdsl.solver.explore.graph import CHANCE
from hackdsl.solver.graph.routines.bounds import BOUNDS, bound_values
from hackdsl.solver.graph.routines.newton_step import COMPONENT, EQUATIONS, MARGIN
from hackdsl.solver.graph.routines.ordering import FEEDBACK_VERTEX, GRAPH
from hackdsl.solver.graph.vectorised.array_graph import count_spare_work
from hackdsl.solver.graph.vectorised.arrays import (
    Array,
    compute_segment_ids,
    concatenate_ranges,
    find_nonzero,
    make_indexes,
)
from hackdsl.solver.graph.vectorised.graph_kernel import GraphKernel, open_graph_kernel
from hackdsl.solver.graph.vectorised.schedule import Schedule

# This many derivatives for each node use no more memory than the graph itself.
_MAX_CHEAP_WIDTH = 8
_MAX_DENSE_ENTRIES, _MAX_DENSE_OPERATIONS, _MAX_SPARSE_WIDTH = 2**21, 2**28, 80_000
_SWEEPS_BEFORE_FACTORING = 150


class Payoffs(NamedTuple):
    # By node: a lower and an upper bound on a leaf's payoff, or on any other node's reward.
    bounds: Array
    maximisers: Sequence[int]  # The kinds of choice that maximise.
    max_value: float  # An upper bound on all values.
    has_rewards: bool = False


def compute_value_bounds(schedule: Schedule, payoffs: Payoffs, budget: Budget) -> Array:
    """Return a row for each node, with its lower and upper bound."""
    graph, node_count = schedule.graph, len(schedule.graph)
    with open_graph_kernel(graph, budget, bound_values) as kernel:
        heap, write = kernel.heap, kernel.write_array
        heap.set_fields(
            GRAPH,
            order=write(schedule.order),
            components=write(schedule.components),
            roles=write(schedule.roles),
        )
        max_width = schedule.max_feedback_count
        heap.set_fields(
            COMPONENT,
            vertices=heap.allocate_bytes(4 * max_width),
            outputs=heap.allocate_bytes(8 * max_width),
            residuals=heap.allocate_bytes(8 * max_width),
            rows=heap.allocate_bytes(4 * node_count),
            selected_edges=heap.allocate_bytes(4 * node_count),
        )
        max_entries = max(_MAX_DENSE_ENTRIES, min(max_width, _MAX_CHEAP_WIDTH) * 2 * node_count)
        heap.set_fields(
            EQUATIONS,
            weight_offsets=write(graph.weight_offsets),
            probabilities=write(graph.weights.probabilities, np.float64),
            derivatives=heap.allocate_bytes(8 * max_entries),
            max_entries=max_entries,
            max_operations=_MAX_DENSE_OPERATIONS,
            sparse_request=heap.register_request(_SparseEquations(schedule, kernel).solve),
        )
        values = write(payoffs.bounds, np.float64)
        heap.set_fields(
            BOUNDS,
            values=values,
            rewards=write(payoffs.bounds, np.float64) if payoffs.has_rewards else 0,
            max_value=float(payoffs.max_value),
            maximising_kinds=sum(1 << kind for kind in payoffs.maximisers),
            work_limit=heap.compute_work_limit(count_spare_work(budget)),
            max_cheap_width=_MAX_CHEAP_WIDTH,
            sweep_count=_SWEEPS_BEFORE_FACTORING,
        )
        kernel.run()
        return kernel.read_array(values, 2 * node_count, np.float64).reshape(-1, 2)


class _SparseEquations:
    """The equations of all of a component's nodes, which scipy factors."""

    def __init__(self, schedule: Schedule, kernel: GraphKernel) -> None:
        self._schedule, self._kernel = schedule, kernel
        self._factorisation: tuple[Array, Any] | None = None  # With the edges that it follows.

    def solve(self, args: Sequence[int]) -> bool:
        """Do what `solve_correction` does."""
        schedule, graph, heap = self._schedule, self._schedule.graph, self._kernel.heap
        first, end, width, residuals, selected_edges = (
            heap.get_field(COMPONENT, name)
            for name in ("first", "end", "width", "residuals", "selected_edges")
        )
        try:
            import scipy.sparse.linalg
        except ImportError:
            return False
        if width > _MAX_SPARSE_WIDTH:
            return False
        nodes = schedule.order[first:end]
        is_chance = graph.kinds.take(nodes) == CHANCE
        is_feedback_vertex = schedule.roles.take(nodes) == FEEDBACK_VERTEX
        moves = self._kernel.read_array(selected_edges, len(graph)).take(nodes)
        counts = np.where(is_chance, graph.counts.take(nodes), 1)
        edges = concatenate_ranges(np.where(is_chance, graph.starts.take(nodes), moves), counts)
        if self._factorisation is None or not np.array_equal(self._factorisation[0], edges):
            weight_indexes = concatenate_ranges(graph.weight_offsets.take(nodes), counts)
            probabilities = graph.weights.probabilities.take(weight_indexes, mode="clip")
            sources, targets = compute_segment_ids(counts), graph.targets.take(edges)
            coefficients = np.where(is_chance.take(sources), probabilities, 1)
            coefficients *= 1 - MARGIN * is_feedback_vertex.take(sources)
            internal = find_nonzero(schedule.components.take(targets) == first)
            positions = np.empty(len(graph), np.intp)
            positions[nodes] = make_indexes(len(nodes))
            cells = sources.take(internal), positions.take(targets.take(internal))
            matrix = scipy.sparse.csc_array((coefficients.take(internal), cells), (len(nodes),) * 2)
            matrix = scipy.sparse.csc_matrix(scipy.sparse.identity(len(nodes)) - matrix)
            factors = scipy.sparse.linalg.splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0)
            self._factorisation = edges, factors
            heap.budget.charge_work(len(nodes) + factors.nnz // 6)
            work_limit = heap.compute_work_limit(count_spare_work(heap.budget))
            heap.set_fields(BOUNDS, work_limit=work_limit)
        vector = np.zeros(len(nodes), np.float64)
        vector[is_feedback_vertex] = self._kernel.read_array(residuals, width, np.float64)
        heap.store.write(
            residuals, self._factorisation[1].solve(vector)[is_feedback_vertex].tobytes()
        )
        return True
