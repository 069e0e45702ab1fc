"""The commands available during play, and the parser for request lines."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from hackdsl.cli.formatting import JsonObject
from hackdsl.diagnostics import MoveError, quote_text, suggest_spelling


class Command(NamedTuple):
    args: tuple[str, ...]
    help: str
    is_allowed_for_players: bool = False  # Whether a request from a player's seat may use it.
    yields_to_prefixes: bool = False  # Whether a move that starts with its name shadows it.


COMMANDS = {
    "help": Command((), "Lists these commands.", True),
    "moves": Command((), "Lists the moves again. With no --seat, even the GM's secret ones.", True),
    "why": Command((), "Explains the last result. `why all` shows every rule that ran.", True),
    "hint": Command((), "Gives each move's chance under best play.", True),
    "note": Command(("text",), "Adds a note to the log.", True, True),
    "roll": Command(("dice",), "Rolls any dice, for the log alone.", True, True),
    "gmnote": Command(("text",), "Adds a note that only you and the GM see.", True),
    "gmroll": Command(("dice",), "Makes a roll that only you and the GM see.", True),
    "undo": Command((), "Takes back the last move or ruling."),
    "transcript": Command((), "Prints the game so far, without spoilers.", True),
    "quit": Command((), "Pauses the game."),
    "set": Command(("var", "value"), "GM: changes a var, or a cell: `set foes.Ogre.aim 5`."),
    "add_row": Command(("roster", "row"), "GM: adds a row: `add_row foes Imp health=4 aim=2`."),
    "remove_row": Command(("roster", "row"), "GM: removes a roster's row."),
    "go": Command(("place",), "GM: goes to a state or outcome."),
    "hints": Command(("switch",), "GM: turns hints on or off."),
    "save": Command(("file",), "GM: keeps the game in this file from now on."),
}
# An entry's name may contain spaces and brackets: `health[Wolf [2]] 0`.
_VAR_AND_VALUE_PATTERN = re.compile(r"([^\s=[]+\[.*?\]|[^=[]+?(?=\s*=)|[^\s=]+)(?:\s*=\s*|\s+)(.*)")
_CELL_NAME_PATTERN = re.compile(r"[\s,:]+(\w+)\s*=(?!=)")
SUBMIT_ROLL = "submit_roll"
_ALIASES = {"?": "help", "exit": "quit"}


class Request(NamedTuple):
    name: str  # A command, "move" or `SUBMIT_ROLL`.
    args: Sequence[str] = ()
    seat: str | None = None  # The requesting seat, if the line names one.
    fields: Mapping[str, Any] = {}  # A new row's cells, or a roll's `faces` or `total`.


def format_command_usage(name: str) -> str:
    return " ".join([name, *map(str.upper, COMMANDS[name].args)]).replace("SWITCH", "on|off")


def list_move_prefixes(moves: Sequence[JsonObject]) -> list[str]:
    """Return the words that a legal move can start with."""
    first_args = (arg for move in moves for arg in move["args"][:1])
    options = [
        option for arg in first_args for option in arg.get("options", arg.get("some_of", ()))
    ]
    return [move["name"] for move in moves] + options


def normalise_command_name(word: str) -> str:
    name = word.lower().removeprefix("/")
    return _ALIASES.get(name, name)


def parse_request(line: str, moves: Sequence[JsonObject]) -> Request:
    """Parse `line` as a move or a command.

    Moves shadow commands, unless `line` starts with a slash.
    """
    is_forced = line.startswith("/")
    word, *rest = line.removeprefix("/").split(maxsplit=1) or [""]
    name = normalise_command_name(word)
    move_words = {prefix.lower().partition(" ")[0] for prefix in list_move_prefixes(moves)}
    if not is_forced and (name not in COMMANDS or word.lower() in move_words):
        return Request("move", [line])
    if name not in COMMANDS:
        raise make_unknown_command_error(word)
    is_prefix = any(move_word.startswith(word.lower()) for move_word in move_words)
    if not is_forced and is_prefix and COMMANDS[name].yields_to_prefixes:
        return Request("move", [line])
    if name == "why" and [argument.lower() for argument in rest] == ["all"]:
        return Request(name, ["all"])
    expected_count, args = len(COMMANDS[name].args), rest
    if expected_count == 2 and rest:
        pattern_match = _VAR_AND_VALUE_PATTERN.fullmatch(rest[0])
        args = list(pattern_match.groups()) if pattern_match else []
        args = args if name == "set" else rest[0].split(maxsplit=1)
    if len(args) != expected_count:
        raise MoveError("bad-request", f"write `{format_command_usage(name)}`")
    if name == "add_row":
        row, *pairs = _CELL_NAME_PATTERN.split(args[1])
        return Request(name, [args[0], row], None, dict(zip(pairs[::2], pairs[1::2], strict=True)))
    return Request(name, args)


def make_unknown_command_error(word: str) -> MoveError:
    hint = suggest_spelling(word, COMMANDS) or "`/help` lists them"
    return MoveError("bad-request", f"there is no command {quote_text(word)}", hint=hint)
