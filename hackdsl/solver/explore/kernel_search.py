"""Decide how far a kernel explores a game: to its end, to a negligible tail, or not at all."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from hackdsl.limits import Budget
from hackdsl.runtime.host import Frame
from hackdsl.solver.explore.graph import TRUNCATION_DEPTH, UNEXPANDED
from hackdsl.solver.graph.vectorised.array_graph import BYTES_PER_UNIT, ArrayGraph
from hackdsl.solver.graph.vectorised.arrays import Array, sample_items
from hackdsl.solver.graph.vectorised.best_play import ArraySolver
from hackdsl.solver.kernel import sizing, state_graph
from hackdsl.solver.kernel.state_graph import StateGraph
from hackdsl.solver.objective import Criterion
from hackdsl.solver.problem import Problem, UncertainSizeError
from hackdsl.solver.results import StateLimitError

EXPORTS = *sizing.EXPORTS, *state_graph.EXPORTS

_NODE_BYTES, _EDGE_BYTES = 180, 10
# The fraction of that memory which may be filled before samples must show that the game fits.
_UNSIZED_FRACTION = 1 / 40
_USUAL_UNDERESTIMATE = 6
_WALK_COUNT = 2_000


def explore_and_bound(
    graph: StateGraph,
    position: tuple[Frame, int] | None,
    roots: Array,
    criteria: Sequence[Criterion],
    problem: Problem | None = None,
) -> ArraySolver:
    """Return a solver with converged bounds at `roots`, the node of `position`.

    Raise StateLimitError if the game is too large. With `problem`, leave any estimate of its size
    there, and raise UncertainSizeError once if the graph is worth counting first.
    """
    budget = graph.program.heap.budget
    max_bytes = BYTES_PER_UNIT * budget.limit.maximum
    byte_limit, depth_limit = _count_bytes(graph) + _UNSIZED_FRACTION * max_bytes, TRUNCATION_DEPTH
    while not _expand_graph(graph, min(byte_limit, max_bytes), graph.depth + depth_limit):
        is_deep = _count_bytes(graph) < min(byte_limit, max_bytes)
        if not is_deep and byte_limit < max_bytes:
            _check_size(graph, position, int(roots[0]), problem)
            byte_limit = max_bytes
            continue
        # A graph that filled the memory may still hold all but a negligible part of the game.
        if _is_tail_unlikely(array_graph := graph.to_array_graph(), roots):
            with suppress(StateLimitError):
                return _bound_values(array_graph, roots, criteria, budget)
        del array_graph
        if not is_deep:
            raise StateLimitError
        depth_limit *= 2
    return _bound_values(graph.to_array_graph(), roots, criteria, budget)


def _check_size(
    graph: StateGraph, position: tuple[Frame, int] | None, root: int, problem: Problem | None
) -> None:
    max_bytes = BYTES_PER_UNIT * graph.program.heap.budget.limit.maximum
    if problem and root in problem.graph_sizes:
        node_count, edge_count = problem.graph_sizes[root] or (0, 0)
        if _NODE_BYTES * node_count + _EDGE_BYTES * edge_count > max_bytes:
            raise StateLimitError
        return
    estimate = sizing.estimate_size(graph.program, position)
    estimated_bytes = estimate.state_count * _count_bytes(graph) / graph.node_count
    if problem:
        problem.size_estimate = estimate
    if estimated_bytes > max_bytes:
        raise StateLimitError
    if problem and estimated_bytes * _USUAL_UNDERESTIMATE > max_bytes:
        raise UncertainSizeError(root, position)


def _count_bytes(graph: StateGraph) -> int:
    return _NODE_BYTES * graph.node_count + _EDGE_BYTES * graph.edge_count


def _expand_graph(graph: StateGraph, byte_limit: float, max_depth: int) -> bool:
    """Return whether `graph` was completed before it filled `byte_limit` or passed `max_depth`."""
    while (spare_bytes := int(byte_limit - _count_bytes(graph))) >= 0 and graph.depth <= max_depth:
        max_nodes = graph.node_count + spare_bytes // (2 * _NODE_BYTES)
        max_edges = graph.edge_count + spare_bytes // (2 * _EDGE_BYTES)
        if graph.expand_nodes(max_nodes, max_edges, max_depth):
            return True
    return False


def _bound_values(
    graph: ArrayGraph, roots: Array, criteria: Sequence[Criterion], budget: Budget
) -> ArraySolver:
    if budget.used > budget.limit.maximum // 4:
        # Cycles can cost more to solve than to list, and it is too late to give up.
        budget.reset()
    solver = ArraySolver(graph, criteria, budget)
    if not solver.has_converged(roots):
        raise StateLimitError
    return solver


def _is_tail_unlikely(graph: ArrayGraph, roots: Array) -> bool:
    """Return whether random walks from `roots` all stay in the part that has been explored."""
    rng, nodes = np.random.default_rng(0), roots.repeat(_WALK_COUNT)
    for _ in range(20 * TRUNCATION_DEPTH):
        if (graph.kinds.take(nodes) == UNEXPANDED).any():
            return False
        nodes = nodes[graph.counts.take(nodes) > 0]
        if not len(nodes):
            break
        edges = sample_items(graph.starts.take(nodes), graph.counts.take(nodes), rng)
        nodes = graph.targets.take(edges).astype(np.intp)
    return True
