"""Convert a save of an earlier format to the current one."""

import json
from collections.abc import Sequence
from random import Random
from typing import Any

from hackdsl.engine.dice_source import DiceSource, Draws
from hackdsl.model.definitions import LocatedString
from hackdsl.storage.saves import (
    FORMAT_VERSION,
    apply_record,
    convert_to_save_error,
    serialise_encounter,
    start_saved_encounter,
)


def migrate_save(data: object) -> object:
    """Return the save `data` in the current format, or unchanged if it has no earlier format."""
    match data:
        case {"hackdsl_save": 1, "encounters": list(encounters)}:
            encounters = [_migrate_format_1(encounter) for encounter in encounters]
        case {"hackdsl_save": 2, "encounters": list(encounters)}:
            encounters = [_migrate_encounter_rules(encounter) for encounter in encounters]
        case _:
            return data
    return {"hackdsl_save": FORMAT_VERSION, "encounters": encounters}


def _migrate_encounter_rules(data: object, is_from_release_1: bool = False) -> object:
    if not (isinstance(data, dict) and isinstance(bundle := data.get("rules"), dict)):
        return data
    from hackdsl.storage.rule_migrations import migrate_bundle

    # Format 2 marks the rules of a game that was converted from format 1 with `legacy`.
    is_from_release_1 |= bundle.get("legacy") is True
    bundle_json = json.dumps({"files": bundle.get("files")})
    return data | {"rules": json.loads(migrate_bundle(bundle_json, is_from_release_1))}


class _Format1DiceSource(DiceSource):
    """The dice source of save format 1, in which an undo rewound the random stream for any next
    move.
    """

    def __init__(self, seed: int, script: Sequence[LocatedString]) -> None:
        super().__init__(seed, script)
        self._next_random = Random(seed).random
        self._stream: list[float] = []

    def begin_turn(self, previous_draws: Draws) -> None:
        super().begin_turn(())

    def generate_index(self, position: int, sides: int) -> int:
        if position == len(self._stream):
            self._stream.append(self._next_random())
        return int(self._stream[position] * sides)


def _migrate_format_1(data: object) -> dict[str, Any]:
    """Convert a format 1 encounter by replaying it, because that format recorded only the faces of
    physical dice.
    """

    def prepare_dice(dice: DiceSource, record: object) -> None:
        entered_faces = record.get("dice") if isinstance(record, dict) else None
        face_iterator = iter(entered_faces if isinstance(entered_faces, list) else ())
        dice.callback = lambda request: next(face_iterator, None)

    data = _migrate_encounter_rules(data, is_from_release_1=True)
    with convert_to_save_error():
        encounter, _, log = start_saved_encounter(data, (), _Format1DiceSource, prepare_dice)
        play, dice = encounter.play, encounter.play.dice
        max_counts = dice.script_offset, dice.generator_offset
        draw_counts = [max_counts]  # One per turn not undone.
        for record in log:
            prepare_dice(dice, record)
            apply_record(encounter, record)
            draw_counts[len(play.turns) - 1 :] = (
                [draw_counts[-2]]
                if "undo" in play.log[-1]
                else [(dice.script_offset, dice.generator_offset)]
            )
            dice.script_offset, dice.generator_offset = draw_counts[-1]
            # Dice that an undone turn already drew do not count as new.
            for name, count, previous_max in zip(
                ("scripted", "rolled"), draw_counts[-1], max_counts, strict=True
            ):
                play.log[-1].pop(name, None)
                if count > previous_max:
                    play.log[-1][name] = count - previous_max
            max_counts = (
                max(max_counts[0], dice.script_offset),
                max(max_counts[1], dice.generator_offset),
            )
    migrated: dict[str, Any] = serialise_encounter(encounter)["encounters"][0]
    return migrated
