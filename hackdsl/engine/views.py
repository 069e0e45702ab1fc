"""The part of a game's state that one seat may see, as JSON data."""

from collections.abc import Sequence
from contextlib import suppress

from hackdsl.diagnostics import LimitError, PlayError
from hackdsl.engine.json_types import ArgView, MoveView, VarView, View
from hackdsl.engine.move_parsing import format_legal_move, group_args_by_entry, is_integer_range
from hackdsl.engine.play import Play
from hackdsl.ir.slots import HIDDEN, can_see
from hackdsl.model.definitions import GM, OUTCOME
from hackdsl.runtime.host import Frame
from hackdsl.runtime.move_generator import (
    CompiledMove,
    FormulaPlaceholder,
    LegalMove,
    MoveGenerator,
    SelectionPlaceholder,
)
from hackdsl.values import Value, format_value, to_json

_REDACTED_MESSAGES = {
    "failed-lookup": "this looks for something that is not there",
    "not-whole": "a whole number is needed here",
    "bad-dice": "these dice cannot be rolled",
    "endless-dice": "this roll would never end",
}


def build_view(play: Play, seat: str | None, lists_legal_moves: bool = False) -> View:
    plan, frame, outcome, pending_choices = (
        play.machine.plan,
        play.copy_frame(),
        play.outcome,
        play.get_pending_choices(),
    )
    suspension = play.turns[-1].suspension
    if suspension and not can_see(seat, suspension.request.audience):
        frame = [frame[0], *suspension.public_frame[1:]]
    view: View = {
        "seat": seat,
        "inputs": {
            slot.name: to_json(value)
            for slot, value in play.setup.inputs.items()
            if slot.name in play.machine.used_inputs and can_see(seat, slot.audience)
        },
        "vars": _build_var_views(play, seat, frame),
        "to_move": None,
        "ask": None,
        "moves": [],
        "outcome": outcome,
        "win": plan.rules.outcomes[outcome].win if outcome else None,
    }
    if lists_legal_moves:
        view["legal_moves"] = []
    if pending_choices:
        mover = seat if seat and seat in pending_choices else next(iter(pending_choices))
        choice, can_choose = (
            play.machine.get_move_generator(pending_choices[mover]).choice,
            seat in (mover, GM),
        )
        if can_choose or choice.pending_flag or _is_any_move_visible(play, seat, mover, frame):
            view["to_move"] = mover
        if can_choose:
            moves = play.get_legal_moves(pending_choices[mover])
            view["ask"], view["moves"] = choice.ask, _build_move_views(moves, frame)
            if lists_legal_moves:
                move_generator = play.machine.get_move_generator(pending_choices[mover])
                view["legal_moves"] = _list_complete_moves(move_generator, moves, frame)
        if choice.pending_flag:
            view["waiting"] = list(pending_choices)
    elif suspension:
        request = suspension.request
        if can_see(seat, request.audience):
            view["to_move"] = request.roller
        if seat in (request.roller, GM):
            view["roll_request"] = request.to_json()
    elif plan.score and all(
        can_see(seat, slot.audience) for slot in plan.score.uses.tainting_reads
    ):
        view["score"] = to_json(play.machine.get_payoff(frame, play.turns[-1].block_index).score)
    if not play.machine.tracker.is_empty:
        _add_tracker(view, play, frame)
    return view


def _add_tracker(view: View, play: Play, frame: Frame) -> None:
    """Add the turn order and, if the seat may know whose turn it is, the acting creature."""
    tracker, request, seat = play.machine.tracker, play.roll_request, view["seat"]
    block_index = request.block_index if request else play.turns[-1].block_index
    is_turn_visible = view["to_move"] is not None and block_index is not None
    loop = tracker.find_active_loop(block_index or 0, seat) if is_turn_visible else None
    if loop:
        view["acting"] = frame[loop.item_slot.index]
    if entries := tracker.list_entries(frame, seat, loop):
        view["tracker"] = entries


def _build_var_views(play: Play, seat: str | None, frame: Frame) -> dict[str, VarView]:
    var_views: dict[str, VarView] = {}
    plan, is_suspended = play.machine.plan, play.roll_request is not None
    for name, var in plan.vars.items():
        slot, definition = var.slot, plan.rules.get_var(name)
        subgame = plan.subgames and plan.subgames.get(subgame_name := name.rpartition(".")[0])
        if subgame and not frame[subgame.has_started.index]:
            continue
        value = slot.get_visible_value(seat, frame[slot.index])
        # A turn can be suspended before it has initialised every var.
        if value is HIDDEN or (is_suspended and frame[slot.index] is None):
            continue
        var_views[name] = {"value": to_json(value), "text": format_value(value)}
        if slot.is_effect:
            text = _format_holders(value)
            var_views[name].update({"text": text, "effect": True})
            if not text:
                var_views[name]["show"] = False
        if definition.title:
            var_views[name]["title"] = definition.title
        if slot.audience is not None:
            var_views[name]["secret"] = True
        # Of a subgame that has ended, only the outcome stays on the screen.
        outcome = subgame and plan.vars.get(f"{subgame_name}.{OUTCOME}")
        if not definition.show or (outcome and outcome is not var and frame[outcome.slot.index]):
            var_views[name]["show"] = False
        if var.bounds:
            low, high = (
                to_json(play.machine.get_checked_code(bound)(frame)) for bound in var.bounds
            )
            if isinstance(low, dict):
                var_views[name]["ranges"] = {
                    key: [low[key], high[key]] for key in var_views[name]["value"]
                }
            else:
                var_views[name]["range"] = [low, high]
    return var_views


def _format_holders(effect: Value) -> str:
    """Return those for whom `effect` is in force, each with its number unless that is 1."""
    entries = effect.to_dict().items()
    return ", ".join(
        name if number == 1 else f"{name} {number}" for name, number in entries if number
    )


def _is_any_move_visible(play: Play, seat: str | None, mover: str, frame: Frame) -> bool:
    """Return whether `seat` would see any legal move. If not, `mover` is hidden from it."""
    for move in play.legal_moves:
        move.compiled_move.bind_args(frame, move.args)
        if can_see(seat, play.machine.get_move_audience(frame, move, mover)):
            return True
    return False


def _list_complete_moves(
    move_generator: MoveGenerator, moves: Sequence[LegalMove], frame: Frame
) -> list[str]:
    """Return the text of each legal move, except those with too many forms to enumerate."""
    if any(move.has_placeholder for move in moves):
        with suppress(LimitError):
            moves = move_generator.get_legal_moves(frame)
    return [
        format_legal_move(move)
        for move in moves
        if not (move.has_placeholder or move.compiled_move.has_free_text)
    ]


def _build_move_views(legal_moves: Sequence[LegalMove], frame: Frame) -> list[MoveView]:
    moves: list[MoveView] = []
    for entry, combinations in group_args_by_entry(legal_moves).items():
        args = [
            _build_arg_view(entry, param_index, combinations, frame)
            for param_index in range(len(entry.slot_indexes))
        ]
        moves.append({"name": entry.name, "help": entry.move.help, "args": args})
        if entry.move.title:
            moves[-1]["title"] = entry.move.title
    return moves


def _build_arg_view(
    entry: CompiledMove, param_index: int, combinations: list[tuple[Value, ...]], frame: Frame
) -> ArgView:
    options = list(dict.fromkeys(args[param_index] for args in combinations))
    arg_view: ArgView = {"name": entry.move.params[param_index].slot.name}
    if isinstance(options[0], FormulaPlaceholder):
        return {"name": arg_view["name"], "formula": to_json(options[0])}
    if (prompt := entry.move.params[param_index].prompt) is not None:
        return {"name": arg_view["name"], "text": prompt}
    entry.bind_args(frame, combinations[0])
    if entry.some_of[param_index]:
        items, sizes = entry.get_selection_domain(frame, param_index)
        sizes = (
            [int(size) for size in sizes if 0 <= size <= len(items)]
            if isinstance(options[0], SelectionPlaceholder)
            else list(map(len, options))
        )
        arg_view |= {"some_of": list(map(format_value, items)), "count": [min(sizes), max(sizes)]}
    elif is_integer_range(options):
        arg_view["range"] = [options[0], options[-1]]
    else:
        arg_view["options"] = list(map(format_value, options))
    if (default := entry.defaults[param_index]) and default(frame) in options:
        arg_view["default"] = format_value(default(frame))
    return arg_view


def redact_error(error: PlayError, play: Play) -> PlayError:
    """Return `error` without the values that it quotes, if any of them could be secret."""
    if error.code not in _REDACTED_MESSAGES or all(
        slot.audience is None for slot in play.setup.plan.slots
    ):
        return error
    hint = "the GM's seat is told more"
    return PlayError(error.code, _REDACTED_MESSAGES[error.code], error.diagnostics[0].span, hint)
