"""Serialise an encounter as JSON data: its rules, settings and log. Restoring replays the log."""

import json
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from hackdsl import limits
from hackdsl.diagnostics import HackdslError, SaveError, Source
from hackdsl.encounters.bot_seats import resolve_bot_seats
from hackdsl.encounters.compiled_ruleset import compile_bundle
from hackdsl.encounters.encounter import Encounter
from hackdsl.encounters.roster_rulings import change_row
from hackdsl.engine.dice_source import DiceSource, LoggedDice, Submission
from hackdsl.engine.notes import add_note, roll_freely
from hackdsl.engine.play import Play
from hackdsl.model.definitions import LocatedString
from hackdsl.runtime.setup import Setting
from hackdsl.syntax.scalars import parse_number
from hackdsl.util.gc_pause import pause_gc

FORMAT_VERSION = 3


def serialise_encounter(encounter: Encounter) -> dict[str, Any]:
    play = encounter.play
    data = {
        "rules": encounter.compiled_ruleset.document.bundle,
        "scene": encounter.scene,
        "settings": {name.text: value.text for name, value in encounter.settings},
        "carried": {name.text: value.text for name, value in encounter.carried_settings},
        # `seed` and `faces` affect only future dice. `seed` is a string, because JavaScript would
        # round a large integer.
        "seed": str(play.dice.seed),
        "faces": [face.text for face in play.dice.script],
        "gm_plays": play.gm_plays,
        "strict_secrecy": encounter.strict_secrecy,
        "log": list(play.log),  # Last, so that records can be appended to the file.
    }
    return {"hackdsl_save": FORMAT_VERSION, "encounters": [*encounter.previous_encounters, data]}


def restore_encounter(data: object) -> Encounter:
    """Restore the last encounter of `data`, a save in the current format.

    Raise `SaveError` if it is invalid.
    """
    match data:
        case {"hackdsl_save": int(version)} if version > FORMAT_VERSION:
            message = f"this game was saved in format {version}, by a later hackdsl"
            raise SaveError("newer-save", message, hint="upgrade hackdsl to open it")
        case {"hackdsl_save": version, "encounters": [_, *_] as encounters} if (
            version == FORMAT_VERSION
        ):
            return replay_last_encounter(encounters)
    raise SaveError("bad-save", "this is not a saved game, or it is damaged")


def replay_last_encounter(encounters: Sequence[Any]) -> Encounter:
    """Rebuild the last of `encounters` by replaying its log."""

    def prepare_dice(dice: DiceSource, record: object) -> None:
        dice.recorded = _parse_logged_dice(record)

    with convert_to_save_error():
        encounter, opening_record, log = start_saved_encounter(
            encounters[-1], encounters[:-1], DiceSource, prepare_dice
        )
        encounter.play.dice.recorded = None
        _require_matching_faces(encounter.play, _parse_logged_dice(opening_record))
    with pause_gc():
        for record in log:
            replay_record(encounter, record)
    return encounter


def replay_record(encounter: Encounter, record: object) -> None:
    """Replay one log record with its recorded dice. Raise `SaveError` if it is invalid."""
    play, logged_dice = encounter.play, None
    try:
        play.dice.recorded = logged_dice = _parse_logged_dice(record)
        apply_record(encounter, record)
        _require_matching_faces(play, logged_dice)
    except HackdslError as error:
        if not (logged_dice and logged_dice.failed):
            raise _make_corrupt_save_error(error) from None
    finally:
        play.dice.recorded = None


def _make_corrupt_save_error(error: HackdslError) -> SaveError:
    return SaveError("bad-save", f"this saved game is damaged: {error.message}")


@contextmanager
def convert_to_save_error() -> Iterator[None]:
    try:
        yield
    except HackdslError as error:
        raise _make_corrupt_save_error(error) from None


def _parse_logged_dice(record: object) -> LoggedDice:
    if isinstance(record, dict) and isinstance(faces := record.get("faces", []), list):
        scripted_count, rolled_count = record.get("scripted", 0), record.get("rolled", 0)
        are_integers = {type(scripted_count), type(rolled_count), *map(type, faces)} == {int}
        if are_integers and 0 <= rolled_count <= len(faces) - scripted_count <= len(faces):
            failed, is_pending = (record.get(flag) is True for flag in ("failed", "pending"))
            return LoggedDice(faces, scripted_count, rolled_count, failed, is_pending)
    raise SaveError("bad-save", "its log has an entry that is not a move")


def _require_matching_faces(play: Play, logged_dice: LoggedDice) -> None:
    if play.log[-1].get("faces", []) != logged_dice.faces:
        raise SaveError("bad-save", "the dice in its log do not fit the rules")


def start_saved_encounter(
    data: object,
    previous_encounters: Sequence[Any],
    dice_source_class: type[DiceSource],
    prepare_dice: Callable[[DiceSource, object], None],
) -> tuple[Encounter, object, list[object]]:
    """Return the encounter before its first move, its opening record, and the later records."""
    match data:
        case {
            "rules": rules,
            "scene": str(scene),
            "settings": dict(settings),
            "carried": dict(carried),
            "seed": str(seed),
            "faces": list(faces),
            "gm_plays": bool(gm_plays),
            "log": [dict(opening_record), *log],
            **optional_fields,
        } if (seed_number := parse_number(seed)) is not None and all(
            type(face) is str for face in faces
        ):
            limits.LENGTH.check(len(faces))
            compiled_ruleset = compile_bundle(json.dumps(rules))
            prepare_dice(
                dice := dice_source_class(
                    int(seed_number), [_to_located_string(face) for face in faces]
                ),
                opening_record,
            )
            dice.asks_by_default = opening_record.get("ask") is True
            encounter = Encounter(
                compiled_ruleset,
                compiled_ruleset.resolve_scene(scene),
                _parse_saved_settings(settings),
                dice,
                carried_settings=_parse_saved_settings(carried),
                previous_encounters=previous_encounters,
                gm_plays=gm_plays,
                strict_secrecy=optional_fields.get("strict_secrecy") is True,
            )
            return encounter, opening_record, log
    raise SaveError("bad-save", "a part of it is missing")


def _to_located_string(text: object) -> LocatedString:
    return LocatedString(str(text), Source("<save>", str(text)).get_full_span())


def _parse_saved_settings(pairs: dict[Any, Any]) -> list[Setting]:
    return [Setting.from_text(str(name), str(value)) for name, value in pairs.items()]


def apply_record(encounter: Encounter, record: object) -> None:
    play = encounter.play
    match record:
        case {"move": str(text), "seat": str(seat)}:
            play.make_move(text, seat)
        case {"move": str(text)}:
            play.make_move(text)
        case {"set": str(name), "to": str(value), **flags}:
            play.set_var(*play.parse_ruling(Setting.from_text(name, value)), "recheck" in flags)
        case {"go": str(target)}:
            play.go_to(_to_located_string(target))
        case {"undo": True}:
            play.undo()
        case {"bots": dict(kinds)}:
            play.set_bots(resolve_bot_seats(play, {}, kinds))
        case {"submit": "faces" | "total" as kind}:
            play.submit_roll(Submission(deque(), is_total=kind == "total"))
        case {"ask": bool(asks), "seat": str() | None as seat}:
            play.set_asking(asks, seat)
        case {"note": str(text), "seat": str(seat), "private": bool(is_private)}:
            add_note(play, seat, text, is_private)
        case {"roll": str(text), "seat": str(seat), "private": bool(is_private)}:
            roll_freely(play, seat, text, is_private)
        case {"roster": str(roster), "row": str(row), "cells": dict() | None as cells}:
            texts = cells and {str(column): str(text) for column, text in cells.items()}
            change_row(encounter, roster, row, texts)
        case _:
            raise SaveError("bad-save", "its log has an entry that is not a move")
