"""The line protocol of `play --json`, as docs/protocol.md defines it."""

import io
import json
import sys

from hackdsl.cli.formatting import JsonObject
from hackdsl.cli.output import echo_json
from hackdsl.cli.play.console import read_line
from hackdsl.cli.play.requests import (
    COMMANDS,
    SUBMIT_ROLL,
    Request,
    make_unknown_command_error,
    parse_request,
)
from hackdsl.diagnostics import MoveError

PROTOCOL_VERSION = 1


class LineProtocol:
    is_interactive = False

    def __init__(self) -> None:
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(encoding="utf-8", errors="replace")

    def show(self, event: JsonObject) -> None:
        echo_json(event)

    def show_history(self, events: list[JsonObject]) -> None:
        for event in events:
            self.show(event)

    def read_request(self, moves: list[JsonObject]) -> Request | None:
        line = read_line()
        if not line.startswith("{"):
            return parse_request(line, moves) if line else None
        fields = _parse_json_line(line)
        seat = None if fields.get("seat") is None else _get_field_text(fields, "seat")
        match fields:
            case {"move": str(text)}:
                return Request("move", [text], seat)
            case {"request": "why", "detail": True}:
                return Request("why", ["all"], seat)
            case {"request": "submit_roll"}:
                answer: JsonObject = {
                    key: fields[key] for key in ("faces", "total") if key in fields
                }
                if not isinstance(answer.get("faces"), list | str | None):
                    raise MoveError("bad-request", '"faces" must be a list')
                return Request(SUBMIT_ROLL, (), seat, answer)
            case {"request": "add_row", "cells": dict(cells)}:
                args = [_get_field_text(fields, arg) for arg in COMMANDS["add_row"].args]
                texts = {column: _get_field_text(cells, column) for column in cells}
                return Request("add_row", args, seat, texts)
            case {"request": "note" | "roll" as name, "private": True}:
                return Request(f"gm{name}", [_get_field_text(fields, *COMMANDS[name].args)], seat)
            case {"request": str(name)} if name in COMMANDS:
                return Request(
                    name, [_get_field_text(fields, arg) for arg in COMMANDS[name].args], seat
                )
            case {"request": str(name)}:
                raise make_unknown_command_error(name)
        raise MoveError("bad-request", 'a request holds the text of a "move" or a "request"')

    def read_faces(self) -> str:
        line = read_line()
        if not line.startswith("{"):
            return line
        fields = _parse_json_line(line)
        if fields.get("request") in ("quit", "undo"):
            return f"/{fields['request']}"
        return _get_field_text(fields, "face")


def _parse_json_line(line: str) -> JsonObject:
    try:
        fields: JsonObject = json.loads(line)
    except (ValueError, RecursionError):
        raise MoveError("bad-request", "this line starts like JSON, but is not JSON") from None
    return fields


def _get_field_text(fields: JsonObject, name: str) -> str:
    """Return the field `name` as the equivalent command-line text."""
    if name not in fields:
        raise MoveError("bad-request", f'this request needs its "{name}"')
    value = fields[name]
    if isinstance(value, str):
        return value
    return "none" if value is None else json.dumps(value, ensure_ascii=False)
