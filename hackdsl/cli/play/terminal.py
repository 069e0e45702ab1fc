"""Print a game's events as text, and read the user's input."""

import shutil
import sys
from functools import partial

from hackdsl.cli.formatting import JsonObject, format_event, format_move_usage
from hackdsl.cli.layout import echo_columns, echo_paragraph, measure_width
from hackdsl.cli.output import StyledText, TextSegment, echo
from hackdsl.cli.play.console import read_line
from hackdsl.cli.play.hints import echo_hints
from hackdsl.cli.play.line_editor import (
    Completer,
    list_completions,
    read_interactive_line,
    remove_last_history_item,
)
from hackdsl.cli.play.requests import Request, parse_request
from hackdsl.cli.play.status import StatusPrinter
from hackdsl.cli.reports.rosters import echo_roster

_HISTORY_EVENT_COUNT = 12
_MAX_INLINE_USAGE_WIDTH = 40
_DICE_HELP = (
    "Type the total with any modifier, or each die's face, as in `3 5` or `[14]`. Enter alone "
    "rolls for you; `undo` drops the move, and `quit` pauses."
)
_SYMBOLS_HELP = (
    "A symbol's beginning will do, or one letter for each symbol if no two start alike; "
    "- is a blank."
)


class Terminal:
    def __init__(self, is_shared: bool) -> None:
        self._is_shared = is_shared  # Whether all players share it, rather than one seat.
        self.is_interactive = sys.stdin.isatty()
        self._prompt: JsonObject = {}  # The last prompt; empty once the game has advanced.
        self._prompt_label = ""
        self._status = StatusPrinter()
        self._listed_moves: list[JsonObject] = []
        self._last_input = ""
        self._is_after_blank_line = False
        self._tips_shown: set[str] = set()

    def read_input(self, label: str, completer: Completer = lambda words: ()) -> str:
        return read_interactive_line(label, completer) if self.is_interactive else read_line()

    def read_request(self, moves: list[JsonObject]) -> Request | None:
        self._last_input = self.read_input(
            self._prompt_label, partial(list_completions, self._prompt)
        )
        request = parse_request(self._last_input, moves) if self._last_input else None
        if (
            self.is_interactive
            and self._is_shared
            and sys.stdout.isatty()
            and self._is_input_secret()
        ):
            self._erase_last_input()
        if "roll_request" not in self._prompt and (request is None or request.name == "moves"):
            self._prompt, self._listed_moves, self._status = {}, [], StatusPrinter()
        return request

    def _is_input_secret(self) -> bool:
        """Return whether another seat must still make a simultaneous choice without seeing the last
        input.
        """
        return len(self._prompt.get("view", {}).get("waiting", ())) > 1

    def _erase_last_input(self) -> None:
        line_count = (
            1
            + measure_width(self._prompt_label + self._last_input)
            // shutil.get_terminal_size().columns
        )
        sys.stdout.write(f"\x1b[{line_count}A\x1b[J")
        remove_last_history_item()
        self._last_input = ""

    def show_history(self, events: list[JsonObject]) -> None:
        if len(events) > _HISTORY_EVENT_COUNT:
            echo_paragraph("(`transcript` shows what came before.)", "faint")
        for event in events[-_HISTORY_EVENT_COUNT:]:
            self.show(event)

    def show(self, event: JsonObject) -> None:
        match event["event"]:
            case "start":
                _echo_start(event, self.is_interactive)
            case "roster":
                echo_roster(event)
                echo()
            case "choice" if self._is_shared:
                pass
            case "prompt" if "roll_request" in event:
                self._prompt = event
                self._show_roll_request(event["roll_request"])
            case "prompt":
                self._show_prompt(event)
            case "view":
                self._status.echo_changes(event["view"])
            case "refused" | "unsaved":
                _echo_error_event(event)
            case "why":
                for line in event["lines"] or ["There is nothing to explain yet."]:
                    echo_paragraph(line, indent="  ")
            case "hint":
                echo_hints(event)
            case "help":
                _echo_help(event)
            case "transcript":
                echo(event["text"])
            case "note":
                echo_paragraph(event["text"], "faint")
            case "paused":
                echo("Paused.")
            case _:
                self._prompt = {}
                self._show_game_event(event)
        self._is_after_blank_line = event["event"] in ("start", "roster")

    def _show_roll_request(self, request: JsonObject) -> None:
        details = [request["dice"], *["hidden"] * request["hidden"]]
        if request["rolled"]:
            details.append(f"after {' '.join(map(str, request['rolled']))}")
        if not request["accepts_total"] and request["count"] > 1:
            details.append("each face")
        title = request["title"] or "roll"
        title = title[0].lower() + title[1:] if title[1:].islower() else title
        self._prompt_label = f"{request['for']}, {title} ({', '.join(details)})> "
        self._show_tip(_DICE_HELP)
        if faces := [str(face) for face in request.get("faces", ())]:
            self._show_tip(f"The faces of {request['die']}: {', '.join(faces)}.")
        if any(face == "blank" or "+" in face for face in faces):
            self._show_tip(_SYMBOLS_HELP)

    def _show_tip(self, text: str) -> None:
        if self.is_interactive and text not in self._tips_shown:
            self._tips_shown.add(text)
            echo_paragraph(text, "faint", indent="  ")

    def _show_game_event(self, event: JsonObject) -> None:
        is_on_screen = (
            self.is_interactive and event.get("move") == self._last_input and "value" not in event
        )
        if event["event"] == "say":
            echo_paragraph(event["text"])
        elif not is_on_screen:
            echo(*format_event(event))

    def _show_prompt(self, prompt: JsonObject) -> None:
        is_over, seat = prompt["view"]["outcome"] is not None, prompt["seat"]
        acting = prompt["view"].get("acting", seat)
        self._prompt_label = f"{seat or ''}> " if acting == seat else f"{acting} ({seat})> "
        if prompt == self._prompt:
            return
        self._prompt = prompt
        if not self._is_after_blank_line:
            echo()
        if is_over:
            echo_paragraph("Press Enter to leave, or type `why`, `undo` or `transcript`.", "faint")
            return
        self._status.echo_changes(prompt["view"])
        if pending_seats := prompt["view"].get("waiting"):
            echo_paragraph(
                f"All choose at once. Still to choose: {', '.join(pending_seats)}.", "faint"
            )
        if prompt["ask"]:
            echo_paragraph(prompt["ask"], "strong")
        if prompt["moves"] and prompt["moves"] != self._listed_moves:
            self._listed_moves = prompt["moves"]
            _echo_moves(prompt["moves"])
        elif not prompt["moves"]:
            mover, moves_hint = seat or "another seat", " `moves` lists it." * self._is_shared
            echo_paragraph(f"The choice is for {mover}, out of sight.{moves_hint}", "faint")


def _echo_start(event: JsonObject, is_interactive: bool) -> None:
    echo(StyledText(event["title"], "strong"))
    if event["about"] and not event["resumed"]:
        echo_paragraph(event["about"])
    echo_paragraph(
        " · ".join(f"{label}: {text}" for label, text in event["changed"].items()), "faint"
    )
    if is_interactive:
        echo_paragraph("Type a move, or `help`. Tab completes.", "faint")
    echo()


def _echo_moves(moves: list[JsonObject]) -> None:
    rows: list[list[TextSegment]] = []
    for move in moves:
        title = move.get("title") or move["name"]
        description_parts = [title] * (title.casefold() != move["name"].casefold()) + [move["help"]]
        usage, help = (
            StyledText(format_move_usage(move), "accent"),
            ": ".join(filter(None, description_parts)),
        )
        if help and measure_width(usage) > _MAX_INLINE_USAGE_WIDTH:
            rows += [[usage], ["", help]]
        else:
            rows.append([usage, help] if help else [usage])
    echo_columns(rows)


def _echo_error_event(event: JsonObject) -> None:
    file_name = event.get("file", "<")
    location = (
        "" if file_name.startswith("<") else f"{file_name}:{event['line']}:{event['column']}: "
    )
    label = "Not saved" if event["event"] == "unsaved" else "Refused"
    echo_paragraph(f"{label}: {location}{event['message']}", "warn")
    if "hint" in event:
        echo_paragraph(event["hint"], "faint", indent="  ")


def _echo_help(event: JsonObject) -> None:
    echo_paragraph("Type a move's name and arguments. A beginning, or the arguments, may do.")
    echo_columns(
        [[StyledText(command["usage"], "accent"), command["help"]] for command in event["commands"]]
    )
    echo_paragraph("If a move has a command's name, put / before the command.", "faint")
