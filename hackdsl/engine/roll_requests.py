"""Describe a roll that waits for dice from outside, and validate the answer to it."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hackdsl.diagnostics import InputError, quote_text
from hackdsl.dice.faces import has_symbols
from hackdsl.dice.rolling import format_dice
from hackdsl.dice.spec import Dice, Face
from hackdsl.dice.totals import can_search_totals, find_faces_for_total
from hackdsl.engine.dice_source import RollPendingError, Submission
from hackdsl.engine.events import GameHost, format_face
from hackdsl.engine.face_parsing import parse_face_index
from hackdsl.engine.json_types import RollRequestView
from hackdsl.engine.roll_annotations import AnnotatingMachine
from hackdsl.engine.rulings import UNKNOWN, try_evaluate
from hackdsl.ir.plan import Statement
from hackdsl.ir.slots import Audience, can_see
from hackdsl.ir.terms import Call
from hackdsl.model.definitions import GM
from hackdsl.runtime.host import Frame
from hackdsl.syntax.scalars import parse_number
from hackdsl.values import Number, format_value, normalise_number, to_json


class RollRequest(NamedTuple):
    dice: Dice
    drawn_faces: Sequence[Face]  # Not empty if a script or an explosion has split the roll.
    modifier: Number  # The sum of the operands that the roller may know.
    title: str | None
    subject: str  # The creature or seat that it is for.
    roller: str
    audience: Audience
    accepts_total: bool
    block_index: int | None  # The block that rolls, unless it is a var's initialiser.

    @property
    def notation(self) -> str:
        suffix = f"{'+' * (self.modifier > 0)}{to_json(self.modifier)}" if self.modifier else ""
        return format_dice(self.dice) + suffix

    @property
    def remaining_count(self) -> int:
        return max(1, self.dice.die_count - len(self.drawn_faces))

    def to_json(self) -> RollRequestView:
        die = self.dice.die
        view: RollRequestView = {
            "dice": self.notation,
            "title": self.title,
            "for": self.subject,
            "accepts_total": self.accepts_total,
            "seat": self.roller,
            "hidden": self.audience is not None,
            "die": die.name,
            "count": self.remaining_count,
            "modifier": to_json(self.modifier),
            "rolled": [format_face(face) for face in self.drawn_faces],
        }
        if isinstance(die.faces, range):
            view["range"] = [die.faces[0], die.faces[-1]]
        else:
            view["faces"] = list(dict.fromkeys(map(format_face, die.faces)))
        return view

    def parse_faces(self, faces: Iterable[object]) -> Submission:
        """Return the submission of `faces`. A face of None is rolled by the generator."""
        die = self.dice.die
        indexes = deque(
            None if face is None else parse_face_index(die.faces, str(face), die.name, None)
            for face in faces
        )
        if len(indexes) < self.remaining_count:
            message = f"{self.notation} needs {self.remaining_count} faces, not {len(indexes)}"
            hint = "give one for each die" + ", or the total" * self.accepts_total
            raise InputError("bad-face", message, hint=hint)
        return Submission(indexes)

    def parse_total(self, total: object) -> Submission:
        """Return a submission of faces that, with the modifier, sum to `total`."""
        if not self.accepts_total:
            message = f"the rules read more of {self.notation} than its total"
            raise InputError("bad-face", message, hint="give the face of each die")
        number = parse_number(str(total))
        faces = None if number is None else find_faces_for_total(self.dice, number - self.modifier)
        if faces is None:
            hint = f"add the {format_value(self.modifier)} to your dice" if self.modifier else None
            message = f"{self.notation} cannot total {quote_text(str(total))}"
            raise InputError("bad-face", message, hint=hint)
        indexes = deque[int | None](self.dice.die.faces.index(face) for face in faces)
        return Submission(indexes, is_total=len(faces) > 1)


def find_roller(host: GameHost, seats: Iterable[str]) -> str:
    """Return the seat that rolls the current dice. The GM rolls for creatures with no seat."""
    subject, roller = host.find_subject(), host.acting_seat
    if subject and not subject.is_acting:
        roller = subject.name if subject.name in seats else GM
    return roller if can_see(roller, host.dice_audience) else GM


def _find_rule_name(machine: AnnotatingMachine, statement: Statement) -> str | None:
    """Return the name of the `let` or var that `statement` defines, or of a function that rolls."""
    slot, steps = statement.slot, machine.plan.rules.steps.values()
    names = [
        term.function.name
        for term in statement.term.walk()
        if isinstance(term, Call) and term.rolls_directly
    ]
    if slot and slot.name and (slot.kind != "var" or statement.is_initialiser):
        is_step_arg = any(arg.span == slot.span for step in steps for arg in step.args)
        names.insert(len(names) if is_step_arg else 0, slot.name)
    return names[0].replace("_", " ") if names else None


def build_roll_request(
    machine: AnnotatingMachine, frame: Frame, pending: RollPendingError
) -> RollRequest:
    """Describe the roll at which the run of `frame` stopped."""
    host, dice = frame[0], pending.dice
    statement, subject = host.statement, host.find_subject()
    roller, modifier = find_roller(host, machine.plan.rules.seats), 0
    # A public roll's request may be shown on a shared screen, so it holds only public modifiers.
    viewer = None if host.dice_audience is None else roller
    # If `to` is the statement's only restriction, its audience may know all that it reads.
    is_open = viewer == GM or statement.trace_audience in (None, statement.audience)
    for sign, term in machine.roll_addends.get(host.roll_term, ()):
        is_known = is_open or all(
            slot not in machine.expression_slots and can_see(viewer, slot.audience)
            for slot in term.uses.tainting_reads
        )
        if is_known and (value := try_evaluate(machine, term, frame)) not in (UNKNOWN, None):
            modifier += sign * value
    is_summed = (dice.die_count == 1 and not dice.modifiers) or machine.is_only_summed(
        host.roll_term
    )
    block = machine.roll_subjects.blocks_by_statement.get(statement)
    return RollRequest(
        dice,
        pending.drawn_faces,
        normalise_number(modifier),
        host.dice_title or _find_rule_name(machine, statement) or host.move_title,
        subject.name if subject else host.acting_seat,
        roller,
        host.dice_audience,
        is_summed
        and not (has_symbols(dice.die) or pending.drawn_faces)
        and can_search_totals(dice),
        block.index if block else None,
    )
