"""Write to a terminal or pipe, escaping control characters and CI commands."""

import codecs
import io
import json
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

import click

from hackdsl.diagnostics import Diagnostic, HackdslError, replace_control_characters

TextStyle = Literal["plain", "strong", "faint", "good", "bad", "warn", "accent", "secret"]

# The (colour, bold, dim) attributes of each style.
_STYLE_ATTRIBUTES: dict[TextStyle, tuple[str | None, bool | None, bool | None]] = {
    "strong": (None, True, None),
    "faint": (None, None, True),
    "good": ("green", True, None),
    "bad": ("red", True, None),
    "warn": ("yellow", None, None),
    "accent": ("cyan", None, None),
    "secret": ("magenta", None, None),
}
# CI services interpret a line that starts with `::`, or contains `##[` or `##vso[`, as a command.
_CI_COMMAND_PATTERN = re.compile(r"(?m)^[^\S\n]*:(?=:)|#(?=#(?:vso)?\[)")
_BLACK = 16
_SEVERITY_STYLES: dict[str, TextStyle] = {"error": "bad", "warning": "warn", "note": "accent"}
_ASCII_FALLBACKS = {
    **dict.fromkeys("█●", "#"), **dict.fromkeys("▏▎▍▌▋▊▉", ""), **dict.fromkeys("─━–—−", "-"),
    **dict.fromkeys("‘’", "'"), **dict.fromkeys("“”", '"'), "○": ".", "·": "|", "→": "->",
    "…": "...", "×": "*", "÷": "/", "≈": "~", "½": " 1/2", "⅓": " 1/3", "⅔": " 2/3",
    "¼": " 1/4", "¾": " 3/4",
}  # fmt: skip


class StyledText(NamedTuple):
    text: str
    style: TextStyle
    background: int | None = None  # A light colour's index in the 256-colour palette.


TextSegment: TypeAlias = str | StyledText


def configure_streams() -> None:
    """Configure the standard streams, so that an unencodable character or invalid input byte does
    not raise.
    """
    codecs.register_error("ascii-fallback", _substitute_ascii)
    for name, errors in (
        ("stdin", "replace"),
        ("stdout", "ascii-fallback"),
        ("stderr", "ascii-fallback"),
    ):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, Path(os.devnull).open("r+", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)


def _substitute_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return _ASCII_FALLBACKS.get(error.object[error.start], "?"), error.start + 1


def to_unstyled_text(*segments: TextSegment) -> str:
    return replace_control_characters(
        "".join([segment if isinstance(segment, str) else segment.text for segment in segments])
    )


def _to_ansi_text(segment: TextSegment) -> str:
    if isinstance(segment, StyledText) and segment.background is not None:
        return click.style(to_unstyled_text(segment), fg=_BLACK, bg=segment.background)
    if isinstance(segment, str) or segment.style == "plain":
        return to_unstyled_text(segment)
    colour, bold, dim = _STYLE_ATTRIBUTES[segment.style]
    return click.style(to_unstyled_text(segment), fg=colour, bold=bold, dim=dim)


def echo(*segments: TextSegment, err: bool = False) -> None:
    """Write one line, in colour if the stream is a terminal."""
    stream = sys.stderr if err else sys.stdout
    if stream.isatty():
        has_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        click.echo(
            "".join(map(_to_ansi_text, segments)) if has_colour else to_unstyled_text(*segments),
            stream,
        )
        return
    # Fast path: a piped game writes several lines per move.
    text = to_unstyled_text(*segments)
    if "::" in text or "##" in text:
        text = _CI_COMMAND_PATTERN.sub(r"\g<0> ", text)
    stream.write(text + "\n")
    stream.flush()


def encode_json_line(data: object, default: Callable[[object], str] | None = None) -> str:
    """Encode `data` as ASCII-only JSON, with CI command markers escaped."""
    return json.dumps(data, default=default).replace("##", r"#\u0023")


def echo_json(data: object) -> None:
    sys.stdout.buffer.write(encode_json_line(data).encode() + b"\n")
    sys.stdout.buffer.flush()


def echo_diagnostic(diagnostic: Diagnostic, err: bool = False) -> None:
    prefix, label, suffix = str(diagnostic).partition(f"{diagnostic.severity}[{diagnostic.code}]")
    echo(prefix, StyledText(label, _SEVERITY_STYLES[diagnostic.severity]), suffix, err=err)


def echo_error(error: HackdslError) -> None:
    for index, diagnostic in enumerate(error.diagnostics):
        if index:
            echo(err=True)
        echo_diagnostic(diagnostic, err=True)
