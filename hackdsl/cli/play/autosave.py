"""Persist a game: its save file, and a transcript without secrets."""

import os
from pathlib import Path

from hackdsl import Game, SaveError
from hackdsl.cli.formatting import format_event, get_display_title
from hackdsl.cli.output import to_unstyled_text


class Autosave:
    """Saves after every move.

    A failed write does not stop play, and is retried at the next save.
    """

    def __init__(self, game: Game, resumed_from: Path | None) -> None:
        self._game = game
        self.path = resumed_from

    def start_saving(self, path: Path) -> None:
        if path != self.path and os.path.lexists(path):
            message = f"{path} already exists, and was left as it is"
            raise SaveError("exists", message, hint="choose another name")
        self._game.save_to(path)
        self.path = path

    def save(self) -> SaveError | None:
        """Save the game. Return a recoverable error, and raise a save conflict."""
        if self.path is None:
            return None
        try:
            self._game.save_to(self.path)
        except SaveError as error:
            if error.code != "save-conflict":
                return error
            raise
        return None

    def finish(self) -> None:
        """Save a final time, and raise `SaveError` if that fails."""
        if error := self.save():
            raise error


def format_transcript(game: Game, seat: str | None) -> str:
    lines = [
        to_unstyled_text(*format_event(dict(event)))
        for event in game.events(seat)
        if event["event"] != "choice"
    ]
    return "\n".join([to_unstyled_text(get_display_title(game.ruleset)), *lines]) + "\n"
