"""Explain the last result from the executed rules, limited to what one seat may see."""

from collections.abc import Iterator, Sequence
from itertools import islice

from hackdsl.engine.play import Play
from hackdsl.engine.roster_changes import ChangeRoster
from hackdsl.engine.rulings import GoTo, SetVar
from hackdsl.engine.substitution import (
    Substitution,
    collapse_whitespace,
    format_display_value,
    is_comparison,
)
from hackdsl.engine.summary import Summary, format_roll_events
from hackdsl.engine.tracing import Evaluation, TraceEntry, Tracer
from hackdsl.engine.turns import Turn
from hackdsl.ir.plan import find_ambiguous_choices
from hackdsl.ir.slots import can_see
from hackdsl.ir.terms import Call, Const, Lookup, Roll
from hackdsl.model.definitions import GM
from hackdsl.runtime.closures import Compiler
from hackdsl.runtime.machine import NOBODY
from hackdsl.values import Pool

_MAX_DETAIL_LINES = 200
_MAX_SUMMARY_LINES = 3
_MAX_LOOKBACK_TURNS = 50
_BOUNDARY_EVENTS = ("move", "choice")


def explain_last_result(play: Play, seat: str | None, detail: bool) -> list[str]:
    """Explain the result of `seat`'s last move, or of the latest earlier one with any lines."""
    tracer, plan = Tracer(play, seat, capture_frames=detail), play.machine.plan
    last_move_range = next(
        (
            turn_range
            for turn_range in _iter_turn_ranges_reversed(play, seat)
            if turn_range and _is_move_by_seat(play.turns[turn_range.start], seat)
        ),
        None,
    )
    untracked_start = _find_first_untracked_turn(play, seat, last_move_range)

    def trace_turns(turns: range) -> list[TraceEntry]:
        entries = tracer.trace(
            range(turns.start, max(turns.start, min(turns.stop, untracked_start)))
        )
        untracked_entries = tracer.trace(range(max(turns.start, untracked_start), turns.stop))
        hidden_test_index = next(
            (index for index, entry in enumerate(entries) if _is_hidden_test(entry, seat)), None
        )
        if hidden_test_index is not None and play.outcome and turns.stop == len(play.turns):
            # If the game continues, the seat can rule out terminating branches. Here it has ended.
            untracked_entries += entries[hidden_test_index + 1 :]
            del entries[hidden_test_index + 1 :]
        for entry in untracked_entries:
            entry.is_execution_visible = entry.are_values_visible = False
        return entries + untracked_entries

    def explain_turns(turns: range) -> list[str]:
        entries = trace_turns(turns)
        is_truncated = any(_is_hidden_test(entry, seat) for entry in entries)
        if detail:
            lines = list(dict.fromkeys(_iter_detail_lines(entries, seat)))[-_MAX_DETAIL_LINES:]
        else:
            earlier_entries = (
                trace_turns(last_move_range)
                if last_move_range and last_move_range.start < turns.start and seat != GM
                else []
            )
            summary = Summary(plan, seat, earlier_entries + entries)
            lines = summary.build_lines(
                entries, _MAX_SUMMARY_LINES - is_truncated, play.outcome is not None
            )
        if is_truncated:
            return [*lines, f"{'The rest' if lines else 'That'} depends on something hidden."]
        return lines

    for turns in islice(_iter_turn_ranges_reversed(play, seat), _MAX_LOOKBACK_TURNS):
        if ruling := _describe_ruling(play.turns[turns.start], seat):
            is_replayable = isinstance(play.turns[turns.start].command, GoTo)
            return [ruling, *(explain_turns(turns) if is_replayable else ())]
        if lines := explain_turns(turns):
            return lines
    return []


def _describe_ruling(turn: Turn, seat: str | None) -> str | None:
    """Return a line for a ruling that changed a roster or jumped, as far as `seat` saw it."""
    if isinstance(turn.command, ChangeRoster):
        is_visible = can_see(seat, turn.command.audience)
        return f"The GM changed {turn.command.row if is_visible else 'a roster'} with a ruling."
    if not isinstance(turn.command, GoTo):
        return None
    if seat != GM:
        return (
            f"The GM {'ended the game' if turn.actor == NOBODY else 'moved play on'} with a ruling."
        )
    title = turn.events[0].fields.get("title", turn.command.target.replace("_", " "))
    return f"The GM moved play to {title} with a ruling."


def _iter_turn_ranges_reversed(play: Play, seat: str | None) -> Iterator[range]:
    """Yield a range for each turn visible to `seat`, latest first.

    Each range includes the hidden turns that follow, so that they do not show as boundaries.
    """
    end = len(play.turns)
    for index in reversed(range(end)):
        turn = play.turns[index]
        if isinstance(turn.command, ChangeRoster):
            # Earlier turns ran on another plan.
            yield range(index, index)
            return
        if not index or _is_turn_visible(play, index, seat):
            yield range(index, end)
            end = index


def _is_move_by_seat(turn: Turn, seat: str | None) -> bool:
    return turn.mover is not None and seat in (GM, turn.mover)


def _is_turn_visible(play: Play, turn_index: int, seat: str | None) -> bool:
    previous_turn, turn = play.turns[turn_index - 1 : turn_index + 1]
    if seat == GM:
        return not isinstance(turn.command, SetVar)
    if isinstance(turn.command, GoTo):
        # A player can tell that there was a ruling from its events, or from having other moves.
        return any(can_see(seat, event.audience) for event in turn.events) or (
            turn.actor == seat
            and turn.block_index != previous_turn.block_index
            and not find_ambiguous_choices(play.machine.plan)
        )
    return any(
        event.fields["event"] in _BOUNDARY_EVENTS and can_see(seat, event.audience)
        for event in turn.events
    )


def _is_hidden_test(entry: TraceEntry, seat: str | None) -> bool:
    is_secret = not all(
        can_see(seat, slot.audience) for slot in entry.statement.term.uses.tainting_reads
    )
    return (
        entry.kind == "test"
        and entry.is_execution_visible
        and not entry.are_values_visible
        and is_secret
    )


def _find_first_untracked_turn(play: Play, seat: str | None, last_move_range: range | None) -> int:
    """Return the index of the turn from which a `GoTo` ruling hides the location from `seat`."""
    goto_indexes = [
        index for index, turn in enumerate(play.turns) if isinstance(turn.command, GoTo)
    ]
    if goto_indexes and last_move_range and not find_ambiguous_choices(play.machine.plan):
        # The seat's legal moves have revealed the location since any earlier ruling.
        goto_indexes = [index for index in goto_indexes if index > last_move_range.start]
    return goto_indexes[0] if goto_indexes and seat != GM else len(play.turns)


def _iter_detail_lines(entries: Sequence[TraceEntry], seat: str | None) -> Iterator[str]:
    """Yield the detail lines. After a hidden test, include only entries that depend on rolls."""
    compiler, is_truncated = Compiler(), False
    for entry in entries:
        is_truncated |= _is_hidden_test(entry, seat)
        if not entry.are_values_visible:
            yield from [f"{format_roll_events(entry.rolls)}."] * bool(entry.rolls)
        elif entry.kind != "explain" and (entry.evaluation.roll_dependencies or not is_truncated):
            slot = entry.statement.slot
            nodes = [node for node in entry.evaluation.walk() if node.frame]
            for node in nodes:
                is_var = bool(slot and slot.kind == "var" and node is nodes[-1])
                yield from filter(None, [_format_detail_line(node, compiler, is_var)])


def _format_detail_line(node: Evaluation, compiler: Compiler, is_var: bool) -> str:
    """Format `node` as `name = substituted expression = value`, or "" if uninformative."""
    substitution = Substitution(node.term, node.frame or [], compiler)
    simplified_term, name, value = substitution.simplified_term, node.name, node.value
    rolls = [", ".join(map(str, event["faces"])) for event in node.events if event.get("faces")]
    dice_suffix = f" (dice {'; '.join(rolls)})" if rolls else ""
    if value is False and not is_comparison(simplified_term) and not is_var:
        return ""
    if not name and isinstance(value, bool):
        return f"{substitution.format_term()}{dice_suffix}? {'Yes' if value else 'No'}."
    if substitution.selecting_comparison and isinstance(simplified_term, Const) and name:
        return (
            f"{name} = {format_display_value(value)}, as "
            f"{substitution.format_term(substitution.selecting_comparison)}"
        )
    if substitution.is_trivial and not (
        isinstance(simplified_term, Lookup) and simplified_term.uses.rolls_dice
    ):
        is_informative = is_var and collapse_whitespace(simplified_term.span.text) != name
        return f"{name} = {format_display_value(value)}" if is_informative else ""
    line = " = ".join(
        dict.fromkeys(filter(None, [name, substitution.format_term(), format_display_value(value)]))
    )
    if isinstance(simplified_term, Roll):
        needs_dice_suffix = not isinstance(value, Pool)
    else:
        needs_dice_suffix = not any(isinstance(subterm, Call) for subterm in simplified_term.walk())
    return line + dice_suffix if needs_dice_suffix else line
