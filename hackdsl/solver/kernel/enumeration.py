"""An enumerating program: one that lists the successors of states."""

from collections.abc import Mapping, Sequence

from hackdsl.ir.passes.prune import PrunedPlan
from hackdsl.ir.slots import NO_SLOTS, Slot, Slots
from hackdsl.runtime.host import Frame
from hackdsl.solver.kernel.program import Kernel, KernelProgram, StateAbstraction
from hackdsl.solver.kernel.routines.transitions import TRANSITIONS
from hackdsl.solver.kernel.state_codec import StateCodec
from hackdsl.solver.passes.saturation import find_saturations
from hackdsl.values import Number
from hackdsl.wasm.translation import Routine

# Pages that are never touched cost nothing. The margin holds the cells of one state's successors.
_STACK_BYTES, _STACK_MARGIN = 2**26, 2**23


class EnumeratingProgram(KernelProgram):
    def __init__(
        self,
        kernel: Kernel,
        pruned_plan: PrunedPlan,
        counters: Mapping[Slot, Number],
        exports: Sequence[Routine],
        bindings: Mapping[Routine, Routine] = {},
        exact_slots: Slots = NO_SLOTS,
        guide: StateCodec | None = None,
    ) -> None:
        saturations = find_saturations(pruned_plan.plan)
        super().__init__(
            kernel,
            pruned_plan,
            exports,
            is_sampling=False,
            bindings=bindings,
            abstraction=StateAbstraction(
                counters,
                {slot: ends for slot, ends in saturations.items() if slot not in exact_slots},
            ),
            exact_slots=exact_slots,
            guide=guide,
        )
        if not (end := self.heap.get_field(TRANSITIONS, "end")):
            end = self.heap.allocate_bytes(_STACK_BYTES + _STACK_MARGIN) + _STACK_BYTES
        self._stack_base = end - _STACK_BYTES
        self.heap.set_fields(TRANSITIONS, top=self._stack_base, end=end)

    def prepare_root(self, position: tuple[Frame, int] | None) -> int:
        """Write `position`, or else nothing for the start of the game, and return its block."""
        self.heap.discard_checkpoint()
        self.heap.set_fields(TRANSITIONS, top=self._stack_base)
        if position is None:
            return 0
        self.write_frame(*position)
        return position[1]
