"""Exact values, which `routines.exact` computes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hackdsl.limits import Budget
from hackdsl.solver.graph.linear import Rational
from hackdsl.solver.graph.routines.exact import EXACT, solve_nodes
from hackdsl.solver.graph.routines.ordering import GRAPH
from hackdsl.solver.graph.vectorised.arrays import Array, stable_argsort
from hackdsl.solver.graph.vectorised.fraction_rows import RowCodec
from hackdsl.solver.graph.vectorised.graph_kernel import GraphKernel, open_graph_kernel
from hackdsl.solver.graph.vectorised.subgame import Subgame
from hackdsl.solver.kernel.routines.memory import REGISTERS
from hackdsl.solver.results import StateLimitError
from hackdsl.values import Number
from hackdsl.wasm.language import WORD_BYTES

_MAX_LIVE_BYTES = 5 * 10**8
_SLICE_COUNT, _MIN_SLICE_NODES = 100, 2_000


class ExactValues(NamedTuple):
    rows: list[list[Rational]]  # By root, then by criterion.
    is_best: Array  # By edge: whether it is an optimal move of its node.


def solve_exactly(
    game: Subgame, payoffs: Mapping[int, Sequence[Number]], score_index: int | None
) -> ExactValues:
    """`payoffs` lists each terminal's payoff by criterion. Rewards add to `score_index`.

    `game` must always terminate, with at most one feedback vertex in a component. Raise
    `BudgetError` as soon as the projected cost exceeds the remaining budget.
    """
    graph, schedule, column_count = game.graph, game.schedule, len(next(iter(payoffs.values())))
    # By level, few values are needed at once.
    order = schedule.order.take(stable_argsort(schedule.levels.take(schedule.order)))
    reference_counts = np.bincount(graph.get_successors(order), minlength=len(graph))
    reference_counts[game.roots] += 1
    with open_graph_kernel(graph, game.budget, solve_nodes) as kernel:
        heap, write = kernel.heap, kernel.write_array
        codec, values, rewards = RowCodec(heap, column_count), np.zeros(len(graph), np.int64), 0
        values[list(payoffs)] = list(map(codec.write_row, payoffs.values()))
        if graph.rewards is not None and score_index is not None:
            reward_rows = [
                codec.write_row(
                    [reward * (column == score_index) for column in range(column_count)]
                )
                for reward in graph.reward_values
            ]
            rewards = write(np.array(reward_rows, np.int64).take(graph.rewards), np.int64)
        weights = [
            address
            for weight, total in zip(graph.weights.weights, graph.weights.totals, strict=True)
            for address in (codec.naturals[weight], codec.naturals[total], codec.divisors[total])
        ]
        values_address, is_best = (
            write(values, np.int64),
            write(np.ones_like(graph.targets), np.int8),
        )
        heap.set_fields(GRAPH, order=write(order), roles=write(schedule.roles))
        heap.set_fields(
            EXACT,
            values=values_address,
            return_probabilities=heap.allocate_bytes(WORD_BYTES * len(graph)),
            rewards=rewards,
            reference_counts=write(reference_counts),
            weight_offsets=write(graph.weight_offsets),
            weights=heap.allocate_words(weights),
            unit_row=codec.divisors[1],
            strategy=write(game.initial_strategy),
            is_best=is_best,
        )
        _solve_in_slices(kernel, graph.counts.take(order).cumsum(dtype=np.int64), game.budget)
        addresses = kernel.read_array(values_address, len(graph), np.int64).take(game.roots)
        return ExactValues(
            list(map(codec.read_row, addresses.tolist())),
            kernel.read_array(is_best, len(graph.targets), np.bool_),
        )


def _solve_in_slices(kernel: GraphKernel, edge_totals: Array, budget: Budget) -> None:
    """`edge_totals` counts the edges up to each position. Later ones have longer numbers."""
    heap, position, node_count = kernel.heap, 0, len(edge_totals)
    heap.set_fields(REGISTERS, heap_limit=heap.get_field(REGISTERS, "heap_top") + _MAX_LIVE_BYTES)
    while position < node_count:
        work_before, edges_before = budget.used, int(edge_totals[position])
        end = min(node_count, position + max(_MIN_SLICE_NODES, node_count // _SLICE_COUNT))
        try:
            position = kernel.run(position, end)
        except StateLimitError:
            raise budget.make_error() from None
        solved_edges = int(edge_totals[position - 1])
        work_per_edge = (budget.used - work_before) / max(
            _MIN_SLICE_NODES, solved_edges - edges_before
        )
        if work_per_edge * (int(edge_totals[-1]) - solved_edges) > budget.remaining:
            raise budget.make_error()
