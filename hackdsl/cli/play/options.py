"""The options of the `play` command."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class PlayOptions(NamedTuple):
    ruleset: str | None
    seat: str | None
    bots: Sequence[str]
    save: Path | None
    ask_dice: bool
    dice: str | None
    hints: bool
    transcript: Path | None
    goal: Sequence[str] | None
    budget: int | None
    as_json: bool
    # The remaining options apply only to a new game.
    scene: str | None
    settings: Mapping[str, object]
    seed: int | None
    faces: str | None
    after: Path | None
