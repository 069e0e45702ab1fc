"""A playout program whose players follow a `Strategy`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from hackdsl.ir.passes.prune import PrunedPlan
from hackdsl.ir.plan import Block, Choice, Finish, find_reachable_blocks
from hackdsl.ir.slots import Slots
from hackdsl.ir.terms import Term
from hackdsl.solver.kernel.playouts import PlayoutProgram
from hackdsl.solver.kernel.program import Kernel
from hackdsl.solver.kernel.routines import playouts
from hackdsl.solver.learning.routines import rewards
from hackdsl.solver.learning.routines.features import ENCODER, Model
from hackdsl.solver.learning.routines.policy import POLICY, Views, select_learned_move
from hackdsl.solver.learning.views import ViewBuilder
from hackdsl.solver.learning.visibility import Visibility
from hackdsl.wasm.translation import Routine


class Rule(NamedTuple):
    """A way to select moves that needs no training."""

    address: int = 0
    tactics: str | None = None  # Set if it is one of the author's.


class Strategy(NamedTuple):
    """The first side follows `rule` where it selects a move. `model` selects the others."""

    model: Model | None = None  # None plays at random.
    rule: Rule = Rule()
    is_greedy: bool = True  # Otherwise moves are drawn by the model's probabilities.


class StrategyProgram(PlayoutProgram):
    def __init__(
        self,
        kernel: Kernel,
        pruned_plan: PrunedPlan,
        exports: Sequence[Routine],
        exact_slots: Slots,
        margin: Term | None,
    ) -> None:
        bindings: dict[Routine, Routine] = {
            playouts.select_move: select_learned_move,
            rewards.compute_margin: lambda: self._terms.emit_optional(margin),
        }
        super().__init__(kernel, pruned_plan, bindings, exports, exact_slots)
        self._views = 0

    def write_views(self, builder: ViewBuilder, visibility: Visibility, counters: Slots) -> None:
        """Describe every choice, move and afterstate. No view reads `counters`."""
        heap, all_seats = self.heap, list(self.plan.rules.seats)
        seats = all_seats if visibility.has_secrets else all_seats[:1]
        choice_views, move_views = [0] * len(seats) * len(self.plan.blocks), {}
        state_views = [0] * len(self.plan.blocks)
        choice_blocks = []
        for block in find_reachable_blocks(self.plan):
            if not isinstance(choice := block.terminator, Choice) or choice.is_for_gm:
                continue
            choice_blocks.append(block)
            # Without secrets, the slots that select the seat describe it well enough.
            is_seat_described = not visibility.has_secrets and any(
                slot.type.kind == "option" for slot in choice.seat.uses.reads
            )
            described_seats = () if is_seat_described else all_seats
            for seat_index, seat in enumerate(seats):
                slots, own_entries, is_block_known = visibility.get_knowledge(block.index, seat)
                choice_views[block.index * len(seats) + seat_index] = builder.build_state_view(
                    block.index if is_block_known else None,
                    slots - counters,
                    described_seats,
                    own_entries,
                )
                for move in choice.moves:
                    move_views[id(move), seat] = builder.build_move_view(move, slots)
        stops = choice_blocks if visibility.has_secrets else _find_afterstates(choice_blocks)
        for block in dict.fromkeys([*choice_blocks, *stops]):
            slots = visibility.pruned_plan.live[block.index] - counters
            state_views[block.index] = builder.build_state_view(block.index, slots)
        self._views = heap.allocate_struct(
            Views,
            choices=heap.allocate_words(choice_views),
            moves=heap.allocate_words(
                [move_views.get((id(move), seat), 0) for move in self.moves for seat in seats]
            ),
            states=heap.allocate_words(state_views),
            seats=heap.allocate_words([len(seats), 0, *map(heap.encode_value, seats)]),
        )
        heap.discard_checkpoint()

    def call(self, routine: Routine, *args: int) -> Any:
        self.heap.set_fields(ENCODER, is_cache_stale=True)
        return super().call(routine, *args)

    def activate_strategy(self, strategy: Strategy) -> None:
        self.heap.set_fields(ENCODER, model=strategy.model or 0, is_training=False)
        self.heap.set_fields(
            POLICY,
            views=self._views,
            rule=strategy.rule.address,
            is_greedy=strategy.is_greedy,
            temperature=1.0,
        )


def _find_afterstates(choice_blocks: Sequence[Block]) -> list[Block]:
    """Return the rolls and choices that a move reaches before any other."""
    worklist = [move.target for block in choice_blocks for move in block.moves]
    visited, stops = set[Block](), []
    while worklist:
        if (block := worklist.pop()) not in visited:
            visited.add(block)
            if block.starts_with_roll or block.moves:
                stops.append(block)
            elif not isinstance(block.terminator, Finish):
                worklist += block.get_successors()
    return stops
