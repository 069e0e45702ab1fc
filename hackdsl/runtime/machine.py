"""The state machine shared by play, simulation, the solvers and lint.

A game state is a frame, which methods mutate in place, and the index of the current block.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from hackdsl.diagnostics import PlayError, Span
from hackdsl.ir.plan import Choice, DeadEnd, Finish, Plan, Refuse, Statement, has_refusals
from hackdsl.ir.scopes import Scopes
from hackdsl.ir.slots import Audience, Slot, Slots
from hackdsl.runtime.closures import Compiler
from hackdsl.runtime.host import Frame
from hackdsl.runtime.move_generator import LegalMove, MoveGenerator
from hackdsl.runtime.observations import Observation
from hackdsl.runtime.program import Program, make_dead_end_error
from hackdsl.util.memo import Memo
from hackdsl.values import Value

# The actor when no seat acts. A seat name cannot start with a space.
CHANCE, NOBODY = " chance", " nobody"
# A hashable game state: the block index, then the values of the slots that are live there.
StateKey: TypeAlias = tuple[Value, ...]


class Payoff(NamedTuple):
    outcome: str
    score: Value = None


class Machine(Program):
    """Executes a plan. The host supplies the dice, unless `live` is passed.

    `live` holds the live slots of each block. With it, the machine yields before each roll, and the
    caller supplies the result.
    """

    def __init__(
        self, plan: Plan, compiler: Compiler | None = None, live: Sequence[Slots] | None = None
    ) -> None:
        super().__init__(plan, compiler, yields_at_rolls=live is not None)
        self._has_refusals = has_refusals(plan)
        self._move_generators = Memo(self._build_move_generator)
        self.live_indexes = Memo(
            lambda block_index: sorted(
                slot.index for slot in (live[block_index] if live else plan.slots)
            )
        )
        self.state_key_getters = Memo(
            lambda block_index: make_state_key_getter(block_index, self.live_indexes[block_index])
        )

    def get_actor(self, frame: Frame, block_index: int) -> str:
        """Return a seat, `CHANCE`, or `NOBODY` at the end. Raise PlayError if play is stuck."""
        terminator = self.plan.blocks[block_index].terminator
        if isinstance(terminator, Choice):
            return (
                move_generator := self._move_generators[block_index]
            ).constant_seat or move_generator.get_seat(frame)
        if isinstance(terminator, DeadEnd):
            raise make_dead_end_error(terminator)
        if isinstance(terminator, Refuse):
            raise make_uncertain_refusal_error(terminator.text.span)
        return NOBODY if isinstance(terminator, Finish) else CHANCE

    def get_legal_moves(self, frame: Frame, block_index: int) -> list[LegalMove]:
        move_generator = self._move_generators[block_index]
        return move_generator.constant_moves or move_generator.get_legal_moves(frame)

    def get_default_moves(self, frame: Frame, block_index: int) -> list[LegalMove]:
        """Return the moves that are drawn from uniformly when nobody plays the GM."""
        return self._move_generators[block_index].get_default_moves(
            frame, self.get_legal_moves(frame, block_index)
        )

    def apply_move(self, frame: Frame, block_index: int, move: LegalMove) -> int:
        """Apply `move`, and advance to the next yield point."""
        compiled_move, args = move
        if args:
            compiled_move.bind_args(frame, args)
        if frame[0].is_recording:
            seat = (
                move_generator := self._move_generators[block_index]
            ).constant_seat or move_generator.get_seat(frame)
            frame[0].on_move(
                seat,
                move,
                compiled_move.move.audience and self.get_move_audience(frame, move, seat),
            )
        return self.advance(frame, compiled_move.target)

    def get_chance_statement(self, block_index: int) -> Statement:
        """Return the statement that rolls at `block_index`."""
        return self.plan.blocks[block_index].statements[0]

    def apply_chance(self, frame: Frame, block_index: int, result: Value) -> int:
        slot = self.get_chance_statement(block_index).slot
        assert slot
        frame[slot.index] = result
        return self.advance(frame, self.regions[block_index](frame))

    def observe(
        self, frame: Frame, block_index: int, seat: str | None, visible_slots: Sequence[Slot]
    ) -> Observation:
        """Return what `seat` sees of `visible_slots` and the choice, at a player choice or the end.

        Observations between such points go to the host, if it is an `ObservationRecorder`.
        """
        values = tuple([slot.get_visible_value(seat, frame[slot.index]) for slot in visible_slots])
        if isinstance(terminator := self.plan.blocks[block_index].terminator, Finish):
            return "end", terminator.outcome, values
        move_generator = self._move_generators[block_index]
        moves = tuple(
            [
                (compiled_move.signature, args)
                for compiled_move, args in self.get_legal_moves(frame, block_index)
            ]
        )
        return "look", move_generator.get_seat(frame), move_generator.choice.ask, moves, values

    def get_payoff(self, frame: Frame, block_index: int) -> Payoff:
        terminator, score = self.plan.blocks[block_index].terminator, self.plan.score
        assert isinstance(terminator, Finish)
        return Payoff(terminator.outcome, score and self.get_checked_code(score)(frame))

    def get_state_key(self, frame: Frame, block_index: int) -> StateKey:
        return self.state_key_getters[block_index](frame)

    def restore_frame(self, state_key: StateKey, blank_frame: Frame) -> Frame:
        frame = blank_frame.copy()
        for key_index, slot_index in enumerate(self.live_indexes[state_key[0]], 1):
            frame[slot_index] = state_key[key_index]
        return frame

    def get_pending_choices(self, frame: Frame, block_index: int) -> list[int]:
        """Return `block_index` and, in a `together` state, every other pending choice block."""
        choice = self._move_generators[block_index].choice
        if choice.pending_flag is None:
            return [block_index]
        group = self.together_groups[choice.span]
        return [index for index, flag in group if index == block_index or frame[flag.index] is True]

    @cached_property
    def together_groups(self) -> dict[object, list[tuple[int, Slot]]]:
        groups: dict[object, list[tuple[int, Slot]]] = {}
        for block in self.plan.blocks:
            if isinstance(choice := block.terminator, Choice) and choice.pending_flag:
                groups.setdefault(choice.span, []).append((block.index, choice.pending_flag))
        return groups

    @cached_property
    def scopes(self) -> Scopes:
        return Scopes(self.plan)

    def is_refused(self, block_index: int) -> bool:
        return type(self.plan.blocks[block_index].terminator) is Refuse

    def get_move_audience(self, frame: Frame, move: LegalMove, seat: str) -> Audience:
        """Return the audience of `move`, whose args are bound in `frame`. It includes `seat`."""
        audience = move.compiled_move.move.audience
        return (
            None
            if audience is None
            else frozenset([seat, *(self.get_checked_code(audience)(frame) or ())])
        )

    def get_move_generator(self, block_index: int) -> MoveGenerator:
        return self._move_generators[block_index]

    def _build_move_generator(self, block_index: int) -> MoveGenerator:
        choice = self.plan.blocks[block_index].terminator
        assert isinstance(choice, Choice)
        return MoveGenerator(
            choice,
            self.get_checked_code,
            len(self.plan.slots),
            self._trial_program.advance,
            self._has_refusals,
        )

    @cached_property
    def _trial_program(self) -> Program:
        """A program for trial runs of moves, which stop at the first roll."""
        return Program(self.plan)


def make_state_key_getter(block_index: int, slot_indexes: list[int]) -> Callable[[Frame], StateKey]:
    if len(slot_indexes) > 1:
        get_values = itemgetter(*slot_indexes)
        return lambda frame: (block_index, *get_values(frame))
    return (
        (lambda frame: (block_index, frame[slot_indexes[0]]))
        if slot_indexes
        else (lambda frame: (block_index,))
    )


def make_uncertain_refusal_error(span: Span) -> PlayError:
    message = (
        "whether this is refused depends on dice or on a secret, so no seat can know its moves"
    )
    hint = "refuse before rolling, or make it a case that says what went wrong"
    return PlayError("uncertain-refusal", message, span, hint)
