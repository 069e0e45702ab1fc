"""Proven floating-point bounds on every node's value, for nonnegative payoffs.

Each sum is scaled outwards by more than its rounding error, so one pass bounds acyclic nodes. In a
cycle, the value is the least fixed point of a sweep F over the feedback vertices. Any x with x <
F(x) wherever x is nonzero is a lower bound, and any x with F(x) <= x is an upper bound. Newton's
method only proposes x: the result is always verified, even if play may not terminate.
"""

from hackdsl.solver.explore.graph import CHANCE
from hackdsl.solver.graph.routines.newton_step import (
    COMPONENT,
    MARGIN,
    get_probabilities,
    solve_correction,
)
from hackdsl.solver.graph.routines.ordering import (
    ACYCLIC,
    FEEDBACK_VERTEX,
    GRAPH,
    TICKS_PER_EDGE,
    TICKS_PER_NODE,
)
from hackdsl.solver.kernel.routines.memory import REGISTERS, poll_host
from hackdsl.wasm.language import Floats, Struct, inline, routine

_LOWER, _UPPER = range(2)
_EPSILON = 2.0**-52
_MAX_NEWTON_STEPS, _UNLIMITED_SWEEPS = 40, 2**62
# A nonzero upper bound is kept at least this large, so that it cannot underflow to 0.
_MIN_UPPER_BOUND, _MIN_PROBABILITY = 1e-200, 1e-100


class Bounds(Struct):
    values: Floats  # By node: a lower and an upper bound. A leaf's are given.
    rewards: Floats  # In the same layout, or 0 if there are none.
    max_value: float  # An upper bound on all values.
    maximising_kinds: int  # A bit for each kind of choice that maximises.
    work_limit: int  # Iterations stop here, to reserve work for the rest of the graph.
    # With more feedback vertices than this, some sweeps are tried before Newton's method.
    max_cheap_width: int
    sweep_count: int


BOUNDS = Bounds(1536)


@routine
def _evaluate_node(node: int, side: int, should_clamp: bool) -> float:
    """Return the bound for `side`. With `should_clamp`, a mean is limited to its largest term."""
    values, targets = Floats(BOUNDS.values + 8 * side), GRAPH.targets
    first, count = GRAPH.starts[node], GRAPH.counts[node]
    value, scale = 0.0, 1.0 + (2 * side - 1) * _EPSILON * (4 + (count >> 1))
    if GRAPH.kinds[node] == CHANCE:
        probabilities, floor = get_probabilities(node), side * _MIN_PROBABILITY
        for edge in range(first, first + count):
            value += values[2 * targets[edge]] * max(probabilities[edge], floor)
        value *= scale
        if value < _MIN_UPPER_BOUND and value > 0.0:
            value = side * _MIN_UPPER_BOUND
        if should_clamp:
            largest = 0.0
            for edge in range(first, first + count):
                largest = max(largest, values[2 * targets[edge]])
            value = min(value, largest)
    else:
        sign = 1.0 if BOUNDS.maximising_kinds >> GRAPH.kinds[node] & 1 else -1.0
        value, selected_edge = values[2 * targets[first]], first
        for edge in range(first + 1, first + count):
            if sign * values[2 * targets[edge]] > sign * value:
                value, selected_edge = values[2 * targets[edge]], edge
        # Only lower bounds favour a loop's exit. Newton's method diverges on moves that stay in it.
        if side == _LOWER:
            COMPONENT.selected_edges[node] = selected_edge
    if BOUNDS.rewards and BOUNDS.rewards[2 * node + side] > 0.0:
        value = (value + BOUNDS.rewards[2 * node + side]) * scale
    REGISTERS.work += (TICKS_PER_NODE + TICKS_PER_EDGE * count) >> 1
    return min(value, BOUNDS.max_value)


@inline
def _locate_bounds(index: int) -> Floats:
    """Return the assumed bounds of a feedback vertex, which are its part of x."""
    return Floats(BOUNDS.values + 16 * COMPONENT.vertices[index])


@routine
def _run_sweep(side: int, should_clamp: bool) -> None:
    """Evaluate the component once, and write F(x) to its `outputs`."""
    for position in range(COMPONENT.first, COMPONENT.end):
        node = GRAPH.order[position]
        value = _evaluate_node(node, side, should_clamp)
        if GRAPH.roles[node] == FEEDBACK_VERTEX:
            COMPONENT.outputs[COMPONENT.rows[node]] = value
        else:
            BOUNDS.values[2 * node + side] = value
    poll_host()


@routine
def _raise_inputs(side: int) -> bool:
    """Raise x to F(x), and return whether it changed."""
    has_changed = False
    for index in range(COMPONENT.width):
        if COMPONENT.outputs[index] > _locate_bounds(index)[side]:
            _locate_bounds(index)[side], has_changed = COMPONENT.outputs[index], True
    return has_changed


@routine
def _iterate_lower_bound(max_sweeps: int) -> bool:
    """Run value iteration, which preserves lower bounds. Return whether it stopped early."""
    for _ in range(max_sweeps):
        _run_sweep(_LOWER, False)
        if not _raise_inputs(_LOWER) or REGISTERS.work > BOUNDS.work_limit:
            return True
    return False


@routine
def _try_newton() -> bool:
    """Run Newton's method, and return whether x now holds verified lower bounds."""
    margin, residuals = MARGIN, COMPONENT.residuals
    for attempt in range(_MAX_NEWTON_STEPS):
        _run_sweep(_LOWER, False)
        is_verified = True
        for index in range(COMPONENT.width):
            x, output = _locate_bounds(index)[_LOWER], COMPONENT.outputs[index]
            residuals[index] = (1.0 - margin) * output - x
            tolerance = 0.75 * margin * output + 2.0 * _MIN_UPPER_BOUND * (x == 0.0)
            is_verified &= abs(residuals[index]) <= tolerance
        if is_verified:
            _raise_inputs(_LOWER)
            return True
        if not solve_correction():
            break
        for index in range(COMPONENT.width):
            x = _locate_bounds(index)[_LOWER] + residuals[index]
            _locate_bounds(index)[_LOWER] = x if x > _MIN_UPPER_BOUND else 0.0
        if attempt > _MAX_NEWTON_STEPS >> 1:
            margin *= 1.5
    for index in range(COMPONENT.width):
        _locate_bounds(index)[_LOWER] = 0.0
    return False


@routine
def _find_upper_bound(should_use_newton: bool) -> None:
    residuals = COMPONENT.residuals
    for index in range(COMPONENT.width):
        _locate_bounds(index)[_UPPER] = _locate_bounds(index)[_LOWER]
    _run_sweep(_UPPER, False)
    for index in range(COMPONENT.width):
        residuals[index] = (1.0 + MARGIN) * COMPONENT.outputs[index] - _locate_bounds(index)[_UPPER]
    if should_use_newton and solve_correction():
        for index in range(COMPONENT.width):
            x = _locate_bounds(index)[_UPPER] + max(residuals[index], 0.0)
            _locate_bounds(index)[_UPPER] = min(x, BOUNDS.max_value)
        _run_sweep(_UPPER, False)
    while _raise_inputs(_UPPER):
        if REGISTERS.work > BOUNDS.work_limit:
            ceiling = BOUNDS.max_value if BOUNDS.rewards else _find_largest_exit()
            for index in range(COMPONENT.width):
                _locate_bounds(index)[_UPPER] = ceiling
            _run_sweep(_UPPER, True)
            break
        _run_sweep(_UPPER, True)
    for index in range(COMPONENT.width):
        _locate_bounds(index)[_UPPER] = COMPONENT.outputs[index]


@inline
def _find_largest_exit() -> float:
    largest = 0.0
    for position in range(COMPONENT.first, COMPONENT.end):
        first = GRAPH.starts[GRAPH.order[position]]
        for edge in range(first, first + GRAPH.counts[GRAPH.order[position]]):
            if GRAPH.components[GRAPH.targets[edge]] != COMPONENT.first:
                largest = max(largest, BOUNDS.values[2 * GRAPH.targets[edge] + _UPPER])
    return largest


@routine
def _bound_component(first: int) -> None:
    position, width, edge_count = first, 0, 0
    while position < GRAPH.node_count and GRAPH.components[GRAPH.order[position]] == first:
        node = GRAPH.order[position]
        COMPONENT.rows[node] = position - first
        if GRAPH.roles[node] == FEEDBACK_VERTEX:
            COMPONENT.vertices[width], COMPONENT.rows[node] = node, width
            BOUNDS.values[2 * node + _LOWER], width = 0.0, width + 1
        position, edge_count = position + 1, edge_count + GRAPH.counts[node]
    COMPONENT.first, COMPONENT.end = first, position
    COMPONENT.width, COMPONENT.edge_count = width, edge_count
    has_converged = width > BOUNDS.max_cheap_width and _iterate_lower_bound(BOUNDS.sweep_count)
    has_used_newton = not has_converged and _try_newton()
    if not (has_converged or has_used_newton):
        _iterate_lower_bound(_UNLIMITED_SWEEPS)
    _find_upper_bound(has_used_newton)


@routine
def bound_values() -> None:
    """Fill `BOUNDS.values`, given the schedule in `GRAPH`."""
    position = 0
    while position < GRAPH.node_count:
        node = GRAPH.order[position]
        if GRAPH.roles[node] != ACYCLIC:
            _bound_component(position)
            position = COMPONENT.end
            continue
        if GRAPH.counts[node]:
            BOUNDS.values[2 * node + _LOWER] = _evaluate_node(node, _LOWER, False)
            BOUNDS.values[2 * node + _UPPER] = _evaluate_node(node, _UPPER, False)
            poll_host()
        position += 1
