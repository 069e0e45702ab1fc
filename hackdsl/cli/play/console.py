"""The interface between a session and the terminal or line protocol."""

import sys
from typing import Protocol

from hackdsl import limits
from hackdsl.cli.formatting import JsonObject
from hackdsl.cli.play.requests import Request
from hackdsl.model.definitions import GM


class Console(Protocol):
    is_interactive: bool  # Whether input comes from a TTY.

    def show(self, event: JsonObject) -> None: ...

    def show_history(self, events: list[JsonObject]) -> None:
        """Show the earlier events of a resumed game."""

    def read_request(self, moves: list[JsonObject]) -> Request | None:
        """Return the next request, or None for a blank line.

        Raise `EOFError` at the end of input.
        """


def read_line() -> str:
    """Read one line of stdin.

    Raise `EOFError` at the end of input, or `LimitError` after skipping an overlong line.
    """
    max_length = limits.REQUEST_BYTES.maximum
    line = chunk = sys.stdin.readline(max_length + 1)
    while len(chunk) > max_length and not chunk.endswith("\n"):
        chunk = sys.stdin.readline(max_length + 1)
    if not line:
        raise EOFError
    limits.REQUEST_BYTES.check(len(line))
    return line.removeprefix("\ufeff").strip()


def restrict_audience(event: JsonObject, seat: str | None) -> JsonObject:
    """Address `event` to `seat` and the GM. If `seat` is None, the event is public."""
    return event if seat is None else event | {"to": list(dict.fromkeys([seat, GM]))}


def make_note_event(text: str) -> JsonObject:
    return {"event": "note", "text": text}
