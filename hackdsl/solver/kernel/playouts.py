"""Play games in a sampling program, and count their terminals."""

from collections import Counter
from collections.abc import Mapping, Sequence

from hackdsl import limits
from hackdsl.ir.passes.prune import PrunedPlan
from hackdsl.ir.slots import NO_SLOTS, Slots
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.kernel.program import FULL_STATE, Kernel, KernelProgram, StateAbstraction
from hackdsl.solver.kernel.routines import playouts
from hackdsl.solver.kernel.routines.memory import REGISTERS, UNSET, Entry
from hackdsl.solver.kernel.routines.playouts import PLAYOUTS, TALLY
from hackdsl.solver.kernel.state_codec import StateCodec
from hackdsl.wasm.translation import Routine

# The lists that games leave behind are freed once they fill this much memory.
GARBAGE_BYTES = 2**25


class PlayoutProgram(KernelProgram):
    """`bindings` may supply `playouts.select_move`, and `exports` adds to the routines."""

    def __init__(
        self,
        kernel: Kernel,
        pruned_plan: PrunedPlan,
        bindings: Mapping[Routine, Routine] = {},
        exports: Sequence[Routine] = (),
        exact_slots: Slots = NO_SLOTS,
        abstraction: StateAbstraction = FULL_STATE,
        guide: StateCodec | None = None,
    ) -> None:
        super().__init__(
            kernel,
            pruned_plan,
            [playouts.play_games, *exports],
            is_sampling=True,
            bindings=bindings,
            exact_slots=exact_slots,
            guide=guide,
            abstraction=abstraction,
        )
        self.max_steps = limits.GAME_STEPS.maximum
        self.was_policy_queried = False

    def play_games(
        self,
        seed: int,
        games: range,
        mistake_probability: float = 0,
        max_work: int = 2**50,
        routine: Routine = playouts.play_games,
    ) -> Counter[Terminal]:
        """Play the games with these indexes, or as many as `max_work` units pay for.

        A game's dice depend only on `seed` and its index. `routine` has the same signature and
        contract as `playouts.play_games`, and must allocate nothing that has to last.
        """
        heap, terminals = self.heap, Counter[Terminal]()
        heap_threshold = heap.ensure_checkpoint() + GARBAGE_BYTES
        heap.set_fields(
            PLAYOUTS,
            seed=seed % 2**63,
            max_steps=self.max_steps,
            mistake_probability=float(mistake_probability),
            heap_threshold=heap_threshold,
            was_policy_queried=False,
        )
        game_index, work_limit = games.start, heap.compute_work_limit(max_work)
        while game_index < games.stop and heap.compute_work_limit(0) <= work_limit:
            try:
                game_index = self.call(routine, game_index, games.stop, work_limit)
            finally:
                terminals += self._drain_tally()
            self.was_policy_queried |= bool(heap.get_field(PLAYOUTS, "was_policy_queried"))
            if heap.get_field(REGISTERS, "heap_top") > heap_threshold:
                heap.roll_back()
        return terminals

    def _drain_tally(self) -> Counter[Terminal]:
        heap, terminals = self.heap, Counter[Terminal]()
        for address in heap.read_vector_words(TALLY):
            _, count, *key = heap.read_words(address, 5)
            terminals[self.decode_terminal(key)] += count
            heap.set_fields(Entry(address), payload=UNSET)
        heap.set_fields(TALLY, data=0, byte_count=0, capacity=0)
        return terminals
