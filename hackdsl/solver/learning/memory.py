"""Add slots to a plan that hold the last few moves and clues that each seat has observed."""

from collections.abc import Iterable, Sequence
from functools import partial

from hackdsl.ir.operations import Operation
from hackdsl.ir.passes.taint import TaintAnalysis
from hackdsl.ir.plan import Block, Choice, Jump, Move, Plan, Statement, Terminator
from hackdsl.ir.rewriting import rewrite_plan
from hackdsl.ir.slots import Slot, SlotKind, Slots
from hackdsl.ir.terms import Apply, Const, If, Load, Term, make_comparison
from hackdsl.ir.types import TEXT
from hackdsl.runtime.observations import Observation
from hackdsl.solver.explore.evidence import can_affixes_match, get_text_affixes
from hackdsl.values import Value, format_move

_LENGTH = 6


class ObservationMemory:
    """Its contents depend only on observations, so they can be rebuilt from a game's events.

    If `is_shared`, all the seats observe the same things and have one memory.
    """

    def __init__(
        self, plan: Plan, seats: Sequence[str], overridden_secrets: Slots, is_shared: bool
    ) -> None:
        self._slots: list[Slot] = []
        self._first_index = len(plan.slots) + 1
        self._span = plan.rules.span
        self._clue_affixes = {
            get_text_affixes(statement.term)
            for seat in seats
            for statement in TaintAnalysis(plan, seat, overridden_secrets).informative_statements
            if statement.slot is None
        }
        self._latest = self._create_slot("local", None)
        self._cells = {
            seat: [self._create_slot("var", None if is_shared else seat) for _ in range(_LENGTH)]
            for seat in (seats[:1] if is_shared else seats)
        }
        self.slots = frozenset(cell for cells in self._cells.values() for cell in cells)

    def _create_slot(self, kind: SlotKind, seat: str | None) -> Slot:
        slot = Slot(self._first_index + len(self._slots), "", kind, TEXT, self._span)
        slot.audience = None if seat is None else frozenset([seat])
        self._slots.append(slot)
        return slot

    def build_frame_suffix(self, observations: Iterable[Observation]) -> list[Value]:
        """Return the values of its slots. Every seat's memory is given these `observations`."""
        entries = []
        for observation in observations:
            match observation:
                case "say", text:
                    entries.append(self._describe_text(None, None, text))
                case "move", mover, name, args:
                    entries.append(_describe_move(mover, None, mover, name, *args))
        newest = [*filter(None, reversed(entries)), *[None] * _LENGTH][:_LENGTH]
        return [None, *newest * len(self._cells)]

    def _describe_text(self, seat: str | None, audience: Value, text: str) -> str | None:
        is_clue = any(
            text.startswith(prefix) and text.endswith(suffix)
            for prefix, suffix in self._clue_affixes
        )
        return text if is_clue and text.strip() and (audience is None or seat in audience) else None

    def instrument_plan(self, plan: Plan) -> Plan:
        blocks = list(plan.blocks)

        def instrument_move(choice: Choice, move: Move) -> Move:
            args = (Load(param.slot, move.span) for param in move.params)
            parts = choice.seat, Const(move.name, move.span, TEXT), *args
            blocks.append(block := Block(len(blocks)))
            block.statements = self._build_recording(_describe_move, move.audience, parts)
            block.terminator = Jump(move.target)
            return move._replace(target=block)

        choices = {
            block: choice._replace(moves=[instrument_move(choice, move) for move in choice.moves])
            for block in plan.blocks
            if isinstance(choice := block.terminator, Choice)
        }

        def get_statements(block: Block) -> Iterable[Statement]:
            for statement in block.statements:
                yield statement
                if statement.slot is None and any(
                    can_affixes_match(get_text_affixes(statement.term), affixes)
                    for affixes in self._clue_affixes
                ):
                    yield from self._build_recording(
                        self._describe_text, statement.audience, [statement.term]
                    )

        def get_terminator(block: Block) -> Terminator:
            return choices.get(block, block.terminator)

        extended_plan = plan._replace(blocks=blocks, slots=[*plan.slots, *self._slots])
        return rewrite_plan(extended_plan, get_statements, get_terminator)

    def _build_recording(
        self, describe: Value, audience: Term | None, parts: Sequence[Term]
    ) -> list[Statement]:
        """`describe` takes a seat, the audience and `parts`, and returns an entry or None."""
        span, stores = parts[0].span, list[tuple[Slot, Term]]()
        is_new = make_comparison("!=", Load(self._latest, span), Const(None, span), span)
        for seat, cells in self._cells.items():
            function = partial(_describe_for_seat, describe, seat, not audience)
            op = Operation("remember", function, accepts_none=True)
            args = audience or Const(None, span), *parts
            stores.append((self._latest, Apply(op, args, TEXT, span)))
            for cell, newer in reversed(list(zip(cells, [self._latest, *cells], strict=False))):
                stores.append((cell, If((is_new, Load(newer, span), Load(cell, span)), TEXT, span)))
        return [Statement(slot, term, span, None) for slot, term in stores]


def _describe_for_seat(
    describe: Value, seat: str, is_public: bool, audience: Value, *parts: Value
) -> Value:
    return describe(seat, None if is_public else audience or (), *parts)


def _describe_move(seat: str, audience: Value, mover: str, name: str, *args: Value) -> str | None:
    is_observed = audience is None or seat in (mover, *audience)
    return f"{mover}: {format_move(name, args)}" if is_observed else None
