"""Order a graph's nodes so that each follows its successors, except at feedback vertices."""

from hackdsl.solver.kernel.routines.memory import REGISTERS, poll_host
from hackdsl.wasm.language import Bytes, Int32s, Struct, inline, routine

ACYCLIC, FEEDBACK_VERTEX, CYCLE_MEMBER = range(3)  # The roles of nodes.
FRAME_ITEMS = 3
_UNVISITED, _ON_PATH, _ORDERED = 0, 1, 2**31 - 1
_MAX_HUB_COUNT = 3
TICKS_PER_NODE, TICKS_PER_EDGE = 20, 3


class Graph(Struct):
    """The arrays of an `ArrayGraph` and of its `Schedule`."""

    node_count: int
    kinds: Bytes
    starts: Int32s
    counts: Int32s
    targets: Int32s
    order: Int32s
    components: Int32s  # Each is labelled by its first position in `order`.
    levels: Int32s
    roles: Int32s
    # Scratch space.
    marks: Int32s
    pending: Int32s
    frames: Int32s  # `FRAME_ITEMS` for each node on the search path.


GRAPH = Graph(1024)


@inline
def get_edge_end(node: int) -> int:
    return int(GRAPH.starts[node] + GRAPH.counts[node])


@routine
def _select_hub(first: int, end: int) -> int:
    """Return the node of highest in-degree in a component, the likeliest to be on every cycle."""
    order, in_degrees = GRAPH.order, GRAPH.roles
    for position in range(first, end):
        in_degrees[order[position]] = 0
    for position in range(first, end):
        for edge in range(GRAPH.starts[order[position]], get_edge_end(order[position])):
            if GRAPH.components[GRAPH.targets[edge]] == first:
                in_degrees[GRAPH.targets[edge]] += 1
    hub = int(order[first])
    for position in range(first, end):
        node = order[position]
        if (in_degrees[node] << 32) - node > (in_degrees[hub] << 32) - hub:
            hub = node
    return hub


@routine
def _sort_component(first: int, end: int, hub: int, frames: Int32s) -> int:
    """Put a component in postorder from `hub`. Each back edge's target is a feedback vertex.

    Return a feedback vertex other than `hub`, or else `hub`.
    """
    marks, roles, targets, frame = GRAPH.marks, GRAPH.roles, GRAPH.targets, frames
    for position in range(first, end):
        marks[GRAPH.order[position]], roles[GRAPH.order[position]] = _UNVISITED, CYCLE_MEMBER
    node, edge, position, other_vertex = hub, GRAPH.starts[hub], first, hub
    while position < end:
        marks[node] = _ON_PATH
        if edge == get_edge_end(node):
            marks[node], GRAPH.order[position] = _ORDERED, node
            position += 1
            if frame > frames:
                frame = Int32s(frame - 4 * FRAME_ITEMS)
                node, edge = frame[0], frame[1]
            continue
        target = targets[edge]
        if GRAPH.components[target] == first:
            if marks[target] == _UNVISITED:
                frame[0], frame[1] = node, edge
                node, edge, frame = target, GRAPH.starts[target], Int32s(frame + 4 * FRAME_ITEMS)
                continue
            if marks[target] == _ON_PATH:
                roles[target] = FEEDBACK_VERTEX
                other_vertex = other_vertex if target == hub else target
        edge += 1
    return other_vertex


@routine
def _finish_component(first: int, end: int, frames: Int32s) -> None:
    """Set the level and the roles of the component at these positions."""
    order, levels, targets, level, has_cycle = GRAPH.order, GRAPH.levels, GRAPH.targets, 0, False
    for position in range(first, end):
        node = order[position]
        for edge in range(GRAPH.starts[node], get_edge_end(node)):
            # The component's own levels are still 0, and those of the others are positive.
            level = max(level, levels[targets[edge]])
            has_cycle |= levels[targets[edge]] == 0
        REGISTERS.work += (1 + 2 * has_cycle) * (
            2 * TICKS_PER_NODE + 2 * TICKS_PER_EDGE * GRAPH.counts[node]
        )
    for position in range(first, end):
        levels[order[position]], GRAPH.roles[order[position]] = level + 1, ACYCLIC
    poll_host()
    if has_cycle:
        # A node that is on every cycle is the only feedback vertex, which exact solving needs.
        first_hub = _select_hub(first, end)
        hub = first_hub
        for _ in range(_MAX_HUB_COUNT):
            other_vertex = _sort_component(first, end, hub, frames)
            if other_vertex == hub:
                return
            hub = other_vertex
        _sort_component(first, end, first_hub, frames)


@routine
def _lower_link(node: int, edge: int) -> int:
    """Follow the edges from `edge`, and return the first whose target is unvisited, or the end.

    This is a routine so that V8 optimises it, which it cannot do to a function while that runs.
    """
    marks, targets, end = GRAPH.marks, GRAPH.targets, get_edge_end(node)
    low_link = marks[node]
    while edge < end and marks[targets[edge]] != _UNVISITED:
        low_link, edge = min(low_link, marks[targets[edge]]), edge + 1
    marks[node] = low_link
    return edge


@routine
def order_nodes() -> None:
    """Fill the schedule's arrays, by Tarjan's algorithm. `marks` holds the low-links."""
    marks, pending, targets, frame = GRAPH.marks, GRAPH.pending, GRAPH.targets, GRAPH.frames
    visited_count, pending_count, ordered_count = 0, 0, 0
    for root in range(GRAPH.node_count):
        GRAPH.components[root] = -1
    for root in range(GRAPH.node_count):
        node, edge, number = root, 0, 0
        while marks[root] != _ORDERED:
            if marks[node] == _UNVISITED:
                visited_count += 1
                edge, number, marks[node] = GRAPH.starts[node], visited_count, visited_count
                pending[pending_count], pending_count = node, pending_count + 1
            edge = _lower_link(node, edge)
            if edge < get_edge_end(node):
                frame[0], frame[1], frame[2] = node, edge, number
                node, frame = targets[edge], Int32s(frame + 4 * FRAME_ITEMS)
                continue
            if marks[node] == number:
                first, member = ordered_count, -1
                while member != node:
                    pending_count -= 1
                    member = pending[pending_count]
                    marks[member], GRAPH.components[member] = _ORDERED, first
                    GRAPH.order[ordered_count], ordered_count = member, ordered_count + 1
                _finish_component(first, ordered_count, frame)
            if node != root:
                frame = Int32s(frame - 4 * FRAME_ITEMS)
                node, edge, number = frame[0], frame[1], frame[2]
