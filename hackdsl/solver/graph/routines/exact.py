"""Exact values of a graph with no end component and at most one feedback vertex in a component.

Each criterion is a column of a node's row, so one pass resolves every tie and gives every outcome's
probability.
"""

from hackdsl.solver.explore.graph import CHANCE, MAX, MIN
from hackdsl.solver.graph.routines.big_integers import Natural
from hackdsl.solver.graph.routines.fraction_rows import (
    ARITHMETIC,
    Row,
    add_term,
    allocate_sum,
    compare_rows,
    compute_quotient,
    declare_term,
    divide_row,
    release_row,
    retain_row,
    start_sum,
    subtract_rows,
    trim_row,
)
from hackdsl.solver.graph.routines.ordering import ACYCLIC, FEEDBACK_VERTEX, GRAPH, get_edge_end
from hackdsl.solver.kernel.routines.memory import poll_host
from hackdsl.wasm.language import Bytes, Int32s, Struct, Words, inline, routine


class Weight(Struct):
    weight: Natural
    total: Natural
    total_row: Row  # Its denominator is `total`.


class Exact(Struct):
    values: Words  # By node: a `Row`, while another node needs it. A leaf's is given.
    return_probabilities: Words  # By node: that of reaching its component's feedback vertex.
    rewards: Words  # By chance node: a `Row`. It is 0 if the graph has none.
    reference_counts: Int32s
    weight_offsets: Int32s
    weights: int
    unit_row: Row
    strategy: Int32s  # By choice node: the offset of a move.
    is_best: Bytes  # By edge.


EXACT = Exact(1536)
_WEIGHT_BYTES = Weight.get_offset()


@inline
def _store_row(rows: Words, node: int, row: Row) -> None:
    release_row(Row(rows[node]))
    rows[node] = row


@routine
def _evaluate_node(node: int, rows: Words) -> Row:
    first, end, targets = GRAPH.starts[node], get_edge_end(node), GRAPH.targets
    if GRAPH.kinds[node] != CHANCE:
        return retain_row(Row(rows[targets[first + EXACT.strategy[node]]]))
    weight = Weight(EXACT.weights + _WEIGHT_BYTES * EXACT.weight_offsets[node])
    reward = Row(EXACT.rewards[node] if EXACT.rewards and rows == EXACT.values else 0)
    start_sum()
    declare_term(reward)
    for edge in range(first, end):
        declare_term(Row(rows[targets[edge]]))
    total_row = weight.total_row
    mean = allocate_sum(total_row.denominator_bits + 1.0)
    add_term(mean, reward, weight.total)
    for edge in range(first, end):
        add_term(mean, Row(rows[targets[edge]]), weight.weight)
        weight = Weight(weight + _WEIGHT_BYTES)
    divide_row(mean, total_row, 1)
    poll_host()
    return trim_row(mean)


@routine
def _improve_move(node: int) -> bool:
    """Mark the best moves of a choice, and return whether its strategy had to change."""
    first, end, sign = GRAPH.starts[node], get_edge_end(node), 1 if GRAPH.kinds[node] == MAX else -1
    best_edge, EXACT.is_best[first] = first, 1
    for edge in range(first + 1, end):
        candidate, incumbent = GRAPH.targets[edge], GRAPH.targets[best_edge]
        order = sign * compare_rows(Row(EXACT.values[candidate]), Row(EXACT.values[incumbent]))
        EXACT.is_best[edge] = order >= 0
        if order > 0:
            for earlier in range(best_edge, edge):
                EXACT.is_best[earlier] = 0
            best_edge = edge
    if EXACT.is_best[first + EXACT.strategy[node]]:
        return False
    EXACT.strategy[node] = best_edge - first
    return True


@routine
def _improve_strategy(first: int, end: int, side: int) -> bool:
    has_improved = False
    for position in range(first, end):
        if GRAPH.kinds[GRAPH.order[position]] == side:
            has_improved |= _improve_move(GRAPH.order[position])
    return has_improved


@routine
def _run_sweep(first: int, last: int, rows: Words, assumed: Row) -> None:
    """Evaluate a component, given the row of its feedback vertex, which is at position `last`."""
    _store_row(rows, GRAPH.order[last], assumed)
    for position in range(first, last):
        _store_row(rows, GRAPH.order[position], _evaluate_node(GRAPH.order[position], rows))


@inline
def _evaluate_cycle(first: int, last: int) -> None:
    """The feedback vertex's value is its payoff before it returns, over its chance of leaving."""
    vertex, returns, column_count = (
        GRAPH.order[last],
        EXACT.return_probabilities,
        ARITHMETIC.column_count,
    )
    ARITHMETIC.column_count = 1
    _run_sweep(first, last, returns, retain_row(EXACT.unit_row))
    return_probability = _evaluate_node(vertex, returns)
    exit_probability = subtract_rows(EXACT.unit_row, return_probability)
    ARITHMETIC.column_count = column_count
    for position in range(first, last + 1):
        _store_row(returns, GRAPH.order[position], Row(0))
    _run_sweep(first, last, EXACT.values, Row(0))
    payoff = _evaluate_node(vertex, EXACT.values)
    _run_sweep(first, last, EXACT.values, compute_quotient(payoff, exit_probability))
    release_row(return_probability)
    release_row(exit_probability)
    release_row(payoff)


@routine
def solve_nodes(position: int, min_end: int) -> int:
    """Solve whole components from `position` in the order to `min_end`. Return where that ended."""
    while position < min_end:
        node, end = GRAPH.order[position], position + 1
        if GRAPH.roles[node] != ACYCLIC:
            while GRAPH.roles[GRAPH.order[end - 1]] != FEEDBACK_VERTEX:
                end += 1
            while True:
                _evaluate_cycle(position, end - 1)
                # MIN reaches a best response before MAX switches.
                if not (
                    _improve_strategy(position, end, MIN) or _improve_strategy(position, end, MAX)
                ):
                    break
        elif GRAPH.counts[node]:
            if GRAPH.kinds[node] != CHANCE:
                _improve_move(node)
            EXACT.values[node] = _evaluate_node(node, EXACT.values)
        while position < end:
            node, position = GRAPH.order[position], position + 1
            for edge in range(GRAPH.starts[node], get_edge_end(node)):
                EXACT.reference_counts[GRAPH.targets[edge]] -= 1
                if EXACT.reference_counts[GRAPH.targets[edge]] == 0:
                    release_row(Row(EXACT.values[GRAPH.targets[edge]]))
    return position
