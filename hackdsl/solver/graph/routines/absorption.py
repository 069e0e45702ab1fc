"""Move probability mass through a graph with no choices, until it reaches the leaves."""

from hackdsl.solver.explore.graph import CHANCE
from hackdsl.solver.graph.routines.ordering import (
    GRAPH,
    TICKS_PER_EDGE,
    TICKS_PER_NODE,
    get_edge_end,
)
from hackdsl.solver.kernel.routines.memory import REGISTERS, poll_host
from hackdsl.wasm.language import Bytes, Floats, Int32s, Struct, routine

NEGLIGIBLE_PROBABILITY = 1e-18


class Chain(Struct):
    masses: Floats  # By node.
    is_in_closed_class: Bytes  # Mass that reaches such a node is dropped.
    weight_offsets: Int32s
    probabilities: Floats


CHAIN = Chain(1280)


@routine
def _run_sweep(first: int, end: int) -> float:
    """Move each node's mass in a component along its edges. Return the mass that is left there."""
    masses, remaining_mass = CHAIN.masses, 0.0
    for position in range(end - 1, first - 1, -1):
        node = GRAPH.order[position]
        start, mass = GRAPH.starts[node], masses[node]
        if GRAPH.counts[node] == 0 or mass == 0.0:
            continue
        masses[node] = 0.0
        for edge in range(start, start if CHAIN.is_in_closed_class[node] else get_edge_end(node)):
            share = mass
            if GRAPH.kinds[node] == CHANCE:
                share *= CHAIN.probabilities[CHAIN.weight_offsets[node] + edge - start]
            masses[GRAPH.targets[edge]] += share
        REGISTERS.work += TICKS_PER_NODE + TICKS_PER_EDGE * GRAPH.counts[node]
    for position in range(first, end):
        node = GRAPH.order[position]
        remaining_mass += masses[node] if GRAPH.counts[node] else 0.0
    REGISTERS.work += TICKS_PER_EDGE * (end - first)
    poll_host()
    return remaining_mass


@routine
def propagate_mass(work_limit: int) -> None:
    """Past `work_limit`, each component gets one sweep, and keeps what that leaves."""
    end = GRAPH.node_count
    while end > 0:
        first = GRAPH.components[GRAPH.order[end - 1]]
        while _run_sweep(first, end) > NEGLIGIBLE_PROBABILITY and REGISTERS.work < work_limit:
            pass
        end = first
