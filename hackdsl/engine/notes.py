"""Notes and free rolls, which any seat may add to the log without changing the position."""

from typing import Any

from hackdsl.check.document import check_measure
from hackdsl.diagnostics import InputError, RulesetError, Source
from hackdsl.engine.events import Event, GameHost
from hackdsl.engine.move_parsing import normalise_free_text
from hackdsl.engine.play import Play
from hackdsl.ir.domains import resolve_name
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS, convert_evaluation_error
from hackdsl.ir.slots import Audience
from hackdsl.model.definitions import GM
from hackdsl.runtime.closures import Compiler
from hackdsl.runtime.setup import Setup
from hackdsl.runtime.standalone_expr import build_standalone_term
from hackdsl.values import Bag, Value, format_value, to_json

_WORK_PER_SLOT = 200  # Approximates the cost of checking the expression again on restore.


def add_note(play: Play, seat: str, text: str, is_private: bool) -> None:
    resolve_name("seat", seat, [*play.setup.plan.rules.seats, GM])
    if not (text := normalise_free_text(text)):
        raise InputError("bad-value", "this note is empty")
    play.dice.begin_turn(())
    event = Event(
        {"event": "player_note", "seat": seat, "text": text}, _make_audience(seat, is_private)
    )
    play.append_aside({"note": text, "seat": seat, "private": is_private}, event, len(text) // 16)


def roll_freely(play: Play, seat: str, expression: str, is_private: bool) -> Event:
    """Roll `expression`, and return its event."""
    resolve_name("seat", seat, [*play.setup.plan.rules.seats, GM])
    expression = normalise_free_text(expression)
    setup = _compile_expression(play, seat, expression)
    term, host = build_standalone_term(setup), GameHost(play.dice)
    host.dice_audience = audience = _make_audience(seat, is_private)
    play.dice.begin_turn(())
    try:
        value = Compiler().compile_term(term)(setup.make_frame(host))
    except EVALUATION_ERRORS as error:
        raise convert_evaluation_error(term.span, error) from None
    if not host.events:
        message = "this rolls no dice"
        raise InputError("bad-dice", message, term.span, "write dice such as `2d6 + 1`")
    fields = _merge_roll_events(host.events, value)
    event = Event({"event": "roll", "seat": seat, "dice": expression, **fields}, audience)
    record = {"roll": expression, "seat": seat, "private": is_private}
    play.append_aside(record, event, host.work + _WORK_PER_SLOT * (1 + len(setup.plan.slots)))
    return event


def _make_audience(seat: str, is_private: bool) -> Audience:
    return frozenset([seat]) if is_private else None


def _compile_expression(play: Play, seat: str, expression: str) -> Setup:
    """Check `expression` with the ruleset's dice in scope, and for the GM its tables too."""
    rules, source = play.setup.plan.rules, Source("<roll>", expression)
    if seat != GM:
        rules = check_measure(Source("<roll>", "0"), None).rules._replace(dice=rules.dice)
    try:
        plan = check_measure(source, rules)
    except RulesetError as error:
        raise InputError.from_diagnostics(error.diagnostics) from None
    inputs = {slot.name: value for slot, value in play.setup.inputs.items()}
    frame, current_vars = play.turns[-1].frame, play.machine.plan.vars
    return Setup(
        plan,
        {slot: inputs[name] for name, (slot, _) in plan.inputs.items()},
        {var.slot: frame[current_vars[name].slot.index] for name, var in plan.vars.items()},
    )


def _merge_roll_events(events: list[Event], value: Value) -> dict[str, Any]:
    """Return the fields of one roll event with the faces of all `events` and the result `value`."""
    faces: list[object] = []
    dropped: list[int] = []
    for event in events:
        dropped += [len(faces) + index for index in event.fields.get("dropped", ())]
        faces += event.fields.get("faces", ())
    fields: dict[str, Any] = {"faces": faces, **({"dropped": dropped} if dropped else {})}
    if isinstance(value, Bag):
        return fields | {"symbols": dict(value)}
    if isinstance(value, bool | str | tuple | None):
        return fields | {"read": [format_value(value)]}
    return fields | {"total": to_json(value)}
