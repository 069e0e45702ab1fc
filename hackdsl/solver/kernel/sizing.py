"""Estimate how many states a game has, before the work of listing them is spent.

A few walkers each sample the states. The less their samples overlap, the more is still to be
found. That estimate, Chao2, errs on the low side, and more so the further it is below the product
of the columns' ranges.
"""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from hackdsl.runtime.host import Frame
from hackdsl.solver.kernel.enumeration import EnumeratingProgram
from hackdsl.solver.kernel.routines import random_walks
from hackdsl.solver.kernel.routines.game import BLOCK_BYTES, BlockInfo
from hackdsl.solver.kernel.routines.memory import Vector
from hackdsl.solver.kernel.routines.random_walks import Sample
from hackdsl.wasm.language import WORD_BYTES

EXPORTS = random_walks.encode_root, random_walks.walk_states, random_walks.count_states

_WALKER_COUNT, _STEP_COUNT, _WORK_PER_WALKER = 4, 25_000, 40_000
_INSPECTED_KEYS = 3_000
_MAX_CORRECTION = 5
_MIN_PAGE_DENSITY, _MAX_PAGE_BITS = 0.3, 7


class SizeEstimate(NamedTuple):
    state_count: float
    stored_state_count: float  # Without the states that a depth-first search need not store.
    # By block: the index of a dense column, and how many of its bits index a page.
    paged_columns: dict[int, tuple[int, int]]


def estimate_size(program: EnumeratingProgram, position: tuple[Frame, int] | None) -> SizeEstimate:
    heap = program.heap
    root = program.call(random_walks.encode_root, program.prepare_root(position))
    codes, restarts = heap.allocate_struct(Vector), heap.allocate_struct(Vector)
    sample = heap.allocate_struct(
        Sample, states=heap.allocate_code_table(), codes=codes, restarts=restarts
    )
    for walker in range(_WALKER_COUNT if program.codec.split_code(root)[0] >= 0 else 0):
        work_limit = heap.compute_work_limit(_WORK_PER_WALKER)
        program.call(random_walks.walk_states, sample, root, walker, _STEP_COUNT, work_limit)
    counts_address = heap.allocate_bytes(2 * WORD_BYTES << _WALKER_COUNT)
    program.call(random_walks.count_states, sample, counts_address)
    count_pairs = heap.read_words(counts_address, 2 << _WALKER_COUNT)
    found_codes = heap.read_vector_words(codes)
    keys_by_block: dict[int, list[Sequence[int]]] = {}
    for code in found_codes[:: 1 + len(found_codes) // _INSPECTED_KEYS]:
        block_index, columns = program.codec.split_code(code)
        keys_by_block.setdefault(block_index, []).append(columns)
    value_sets = {
        block_index: [set(column) for column in zip(*keys, strict=True)]
        for block_index, keys in keys_by_block.items()
    }

    def estimate_count(includes_transient: bool) -> float:
        counts = [0] * (_WALKER_COUNT + 1)
        for mask, count in enumerate(count_pairs[not includes_transient :: 2]):
            counts[mask.bit_count()] += count
        singletons, doubletons = counts[1:3]
        unseen = (_WALKER_COUNT - 1) * singletons**2 / (2 * _WALKER_COUNT * (doubletons + 1))
        low = 1 + sum(counts) + unseen
        high = sum(
            prod(map(len, columns))
            for block_index, columns in value_sets.items()
            if includes_transient or not _is_transient(program, block_index)
        )
        return low * float(max(1, min(high // int(low), _MAX_CORRECTION**4)) ** 0.25)

    paged_columns = {index: _select_paged_column(sets) for index, sets in value_sets.items()}
    return SizeEstimate(estimate_count(True), estimate_count(False), paged_columns)


def _is_transient(program: EnumeratingProgram, block_index: int) -> bool:
    block = BlockInfo(program.blocks + BLOCK_BYTES * block_index)
    return bool(program.heap.get_field(block, "is_transient"))


def _select_paged_column(value_sets: list[set[int]]) -> tuple[int, int]:
    """Select the column with the most consecutive values. A page spans about a quarter of them."""
    scores = [sum(value + 1 in values for value in values) for values in value_sets]
    best = max(range(len(scores)), key=scores.__getitem__, default=0)
    is_dense = scores and scores[best] >= max(4, _MIN_PAGE_DENSITY * len(value_sets[best]))
    return (best, min(_MAX_PAGE_BITS, scores[best].bit_length() - 2)) if is_dense else (0, 0)
