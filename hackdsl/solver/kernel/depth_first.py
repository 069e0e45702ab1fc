"""Solve a game with no cycles in a kernel, in floats with certain bounds."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from hackdsl.ir.passes.prune import PrunedPlan
from hackdsl.runtime.host import Frame
from hackdsl.solver.kernel.enumeration import EnumeratingProgram
from hackdsl.solver.kernel.program import Kernel
from hackdsl.solver.kernel.routines import depth_first
from hackdsl.solver.kernel.routines.depth_first import (
    MOVE_MASK,
    SOLVER,
    STACK_FRAME_BYTES,
    Gain,
    StackFrame,
)
from hackdsl.solver.kernel.routines.game import BLOCK_BYTES, BlockInfo
from hackdsl.solver.kernel.routines.transitions import SUCCESSOR_BYTES, TRANSITIONS, Successor
from hackdsl.solver.objective import SCORE, Criterion, Objective
from hackdsl.solver.results import StateLimitError
from hackdsl.wasm.language import WORD_BYTES


class Enclosure(NamedTuple):
    """The true value is within `radius` of `value`."""

    value: Fraction
    radius: Fraction


Values = dict[Criterion, Enclosure]


class DepthFirstSolver:
    """Its methods raise StateLimitError if the game has a cycle, or does not fit in memory."""

    def __init__(
        self,
        kernel: Kernel,
        pruned_plan: PrunedPlan,
        objective: Objective,
        paged_columns: Mapping[int, tuple[int, int]],
    ) -> None:
        heap, outcomes = kernel.heap, pruned_plan.plan.rules.outcomes
        exports = [depth_first.solve_state]
        self._program = EnumeratingProgram(kernel, pruned_plan, objective.counters, exports)
        # Every game ends, so the probability of the last outcome follows from the others.
        self._criteria = [
            criterion
            for criterion in objective.criteria
            if criterion.outcomes != frozenset() and not criterion.is_shared
        ] or [Criterion(frozenset(outcomes))]
        payoffs = [
            float(criterion.get_payoff(outcome, 0))
            for outcome in outcomes
            for criterion in self._criteria
        ]
        heap.set_fields(
            SOLVER,
            states=heap.allocate_code_table(),
            cell_bytes=2 * WORD_BYTES * len(self._criteria),
            blocks=self._program.blocks,
            criterion_count=len(self._criteria),
            score_position=self._criteria.index(SCORE) if SCORE in self._criteria else -1,
            payoffs=heap.allocate_words(payoffs),
        )
        self.codec = self._program.codec
        for block_index, (column, bit_count) in paged_columns.items():
            if fields := self.codec.fields.get(block_index):
                block = BlockInfo(self._program.blocks + BLOCK_BYTES * block_index)
                page_mask = 2 ** min(bit_count, fields[column].bit_count) - 1
                heap.set_fields(block, page_shift=fields[column].shift, page_mask=page_mask)

    def _solve_root(self, position: tuple[Frame, int] | None) -> Successor:
        root = self._program.call(depth_first.solve_state, self._program.prepare_root(position))
        if not root:
            raise StateLimitError
        return Successor(root)

    def count_states(self, position: tuple[Frame, int] | None) -> tuple[int, int]:
        self._solve_root(position)
        heap = self._program.heap
        return heap.get_field(SOLVER, "node_count"), heap.get_field(SOLVER, "edge_count")

    def solve_start(self) -> Values:
        return self._read_values(self._solve_root(None))

    def solve_moves(self, frame: Frame, block_index: int) -> tuple[list[Values], int]:
        """Return the values of the moves that the tactics allow, and the index of the best."""
        heap, root = self._program.heap, self._solve_root((frame, block_index))
        stack_frame = StackFrame(heap.get_field(TRANSITIONS, "top"))
        successors = range(
            stack_frame + STACK_FRAME_BYTES, heap.get_field(stack_frame, "end"), SUCCESSOR_BYTES
        )
        values = [self._read_values(Successor(address)) for address in successors]
        return values, heap.read_words(heap.get_field(root, "target"), 2)[1] & MOVE_MASK

    def _read_values(self, successor: Successor) -> Values:
        heap = self._program.heap
        cell = heap.read_floats(heap.get_field(successor, "target"), 2 * len(self._criteria))
        reward = Fraction(heap.read_floats(successor + Gain.get_offset("reward"), 1)[0])
        reward_error = abs(reward) / 2**52
        return {
            criterion: Enclosure(Fraction(value) + reward, Fraction(radius) + reward_error)
            if criterion == SCORE
            else Enclosure(Fraction(value), Fraction(radius))
            for criterion, value, radius in zip(self._criteria, cell[::2], cell[1::2], strict=True)
        }
