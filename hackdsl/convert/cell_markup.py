"""Spreadsheet cell markup: `'` escapes a formula prefix, and `[[...]]` denotes a roll."""

import re
from collections.abc import Iterable, Iterator

_FORMULA_START = re.compile(r"'*[-=+@\s＝＋－＠]")
# An odd number of backslashes escapes `[[`, and each pair stands for one backslash.
_BRACKETS = re.compile(r"(?<!\\)(\\*+)\[\[(?!\[)(?:([^\[\]]+)\]\])?")


def escape_formula(text: str) -> str:
    return f"'{text}" if _FORMULA_START.match(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA_START.match(text, 1) else text


def has_brackets(name: str) -> bool:
    return "[" in name or "]" in name


def join_roll_markup(parts: Iterable[tuple[str, str | None]]) -> str:
    """Join (literal text, roll) pairs, where a roll is a dice formula, a table title or None."""
    text = ""
    for literal, roll_text in parts:
        text += _BRACKETS.sub(
            lambda match: f"{match[1]}\\{match[0]}" if match[2] else match[0], literal
        )
        if roll_text is not None:
            text += "\\" * (len(literal) - len(literal.rstrip("\\"))) + f"[[{roll_text}]]"
    return text


def split_roll_markup(text: str) -> Iterator[tuple[str, str | None]]:
    offset = 0
    for match in _BRACKETS.finditer(text):
        if match[2]:
            pair_count, is_escaped = divmod(len(match[1]), 2)
            literal = text[offset : match.start()] + "\\" * pair_count
            yield (f"{literal}[[{match[2]}]]", None) if is_escaped else (literal, match[2])
            offset = match.end()
    yield text[offset:], None
