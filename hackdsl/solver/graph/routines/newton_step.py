"""The linear step of Newton's method, on a sweep over the feedback vertices of one component.

The soundness of the bounds does not depend on this module.
"""

from hackdsl.solver.explore.graph import CHANCE
from hackdsl.solver.graph.routines.ordering import FEEDBACK_VERTEX, GRAPH, get_edge_end
from hackdsl.solver.kernel.routines.memory import REGISTERS, poll_host, request_host
from hackdsl.wasm.language import Floats, Int32s, Struct, inline, routine

# Each feedback vertex is discounted by this margin. The system then has a unique solution even with
# an end component, and that solution passes the lower-bound test despite rounding.
MARGIN = 2.0**-47


class Component(Struct):
    """The cyclic component that is being solved."""

    first: int  # Its positions in `Graph.order`.
    end: int
    edge_count: int
    width: int  # The number of its feedback vertices, by which the next three are indexed.
    vertices: Int32s
    outputs: Floats
    residuals: Floats
    rows: Int32s  # By node: its index in `vertices`, or else its position in the component.
    selected_edges: Int32s  # By choice node: the move of the last sweep of lower bounds.


class Equations(Struct):
    weight_offsets: Int32s
    probabilities: Floats
    derivatives: Floats  # A row for each feedback vertex, and then one for each node.
    max_entries: int  # Of `derivatives`.
    max_operations: int  # With more, the host solves a sparse system.
    sparse_request: int


COMPONENT, EQUATIONS = Component(1280), Equations(1408)


@inline
def get_probabilities(node: int) -> Floats:
    """Return an array that the edges of a chance node index."""
    return Floats(
        EQUATIONS.probabilities + 8 * (EQUATIONS.weight_offsets[node] - GRAPH.starts[node])
    )


@inline
def _get_row(index: int) -> Floats:
    return Floats(EQUATIONS.derivatives + 8 * COMPONENT.width * index)


@inline
def _locate_derivatives(node: int) -> Floats:
    is_feedback_vertex = GRAPH.roles[node] == FEEDBACK_VERTEX
    return _get_row(COMPONENT.rows[node] + (0 if is_feedback_vertex else COMPONENT.width))


@inline
def _add_multiple(row: Floats, source: Floats, factor: float, first_column: int) -> None:
    for column in range(first_column, COMPONENT.width):
        row[column] += factor * source[column]
    REGISTERS.work += 2 + COMPONENT.width - first_column


@inline
def _differentiate_sweep() -> None:
    """Compute each node's derivative by each feedback vertex, for the selected moves."""
    for position in range(COMPONENT.first, COMPONENT.end):
        node = GRAPH.order[position]
        row, first, end = _locate_derivatives(node), GRAPH.starts[node], get_edge_end(node)
        for column in range(COMPONENT.width):
            row[column] = 0.0
        is_chance = GRAPH.kinds[node] == CHANCE
        if not is_chance:
            first, end = COMPONENT.selected_edges[node], COMPONENT.selected_edges[node] + 1
        for edge in range(first, end):
            target = GRAPH.targets[edge]
            if GRAPH.components[target] == COMPONENT.first:
                probability = float(get_probabilities(node)[edge]) if is_chance else 1.0
                if GRAPH.roles[target] == FEEDBACK_VERTEX:
                    row[COMPONENT.rows[target]] += probability
                else:
                    _add_multiple(row, _locate_derivatives(target), probability, 0)


@routine
def solve_correction() -> bool:
    """Replace the residuals by the update that cancels them, or return False if that is too large.

    The matrix is diagonally dominant, so Gaussian elimination needs no pivoting.
    """
    width, residuals = COMPONENT.width, COMPONENT.residuals
    entry_count = width * (width + COMPONENT.end - COMPONENT.first)
    if entry_count > EQUATIONS.max_entries or width * width * width > EQUATIONS.max_operations:
        return request_host(EQUATIONS.sparse_request, 0, 0) != 0
    _differentiate_sweep()
    for index in range(width):
        row = _get_row(index)
        for column in range(width):
            row[column] = (column == index) - (1.0 - MARGIN) * min(row[column], 1.0)
    for index in range(width):
        pivot_row = _get_row(index)
        pivot_row[index] = max(pivot_row[index], MARGIN)
        for later in range(index + 1, width):
            if _get_row(later)[index] != 0.0:
                factor = -_get_row(later)[index] / pivot_row[index]
                _add_multiple(_get_row(later), pivot_row, factor, index + 1)
                residuals[later] += factor * residuals[index]
    for index in range(width - 1, -1, -1):
        row = _get_row(index)
        for column in range(index + 1, width):
            residuals[index] -= row[column] * residuals[column]
        residuals[index] /= row[index]
    REGISTERS.work += 4 * entry_count + COMPONENT.edge_count
    poll_host()
    return True
