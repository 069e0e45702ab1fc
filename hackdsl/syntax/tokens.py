"""Tokenise expressions."""

import re
from collections.abc import Callable, Container
from functools import cache
from typing import NamedTuple, TypeAlias

from hackdsl.diagnostics import Span
from hackdsl.syntax.grammar import load_parse_tables

# Maps start and end offsets in an expression's text to a span in its source file.
Locate: TypeAlias = Callable[[int, int], Span]

RESERVED = frozenset({"and", "or", "not", "in", "if", "else", "for", "true", "false", "none"})
END = "$END"
UNKNOWN = "UNKNOWN"
# For patterns that must skip a string literal, which may be unterminated.
STRING = r""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?"""


class Token(NamedTuple):
    type: str
    text: str
    start: int
    end: int
    depth: int = 0  # The depth as a leaf of a `ParseTree`.


class Lexer:
    """A lexer that is context-sensitive only for dice modifiers.

    Lark's basic lexer reads the `d6` of `2d6` as a modifier, and its contextual lexer reads a
    keyword as a name wherever only a name is valid.
    """

    def __init__(self) -> None:
        tables = load_parse_tables()
        self._literals = tables.literals
        groups = {name: f"(?P<{name}>{pattern})" for name, pattern in tables.patterns.items()}
        modifiers = [groups.pop("MODIFIER_OPEN"), groups.pop("MODIFIER")]
        self._match_modifier = re.compile("|".join(modifiers), re.ASCII).match
        punctuation = sorted(
            (symbol for symbol in self._literals if not symbol.isalpha()), reverse=True
        )
        fallback = rf"(?P<{UNKNOWN}>{'|'.join(map(re.escape, punctuation))}|\S)"
        self._match_token = re.compile(rf"\s*+(?:{'|'.join(groups.values())}|{fallback})").match

    def read_token(self, text: str, offset: int, expected: Container[str] = ()) -> Token:
        match = (
            "MODIFIER" in expected and self._match_modifier(text, offset)
        ) or self._match_token(text, offset)
        if not match:
            return Token(END, "", offset, offset)
        group = match.lastgroup or UNKNOWN
        lexeme = match[group]
        return Token(self._literals.get(lexeme, group), lexeme, match.start(group), match.end())


get_lexer = cache(Lexer)


def shift_locator(locate: Locate, offset: int) -> Locate:
    """Return a locator for the substring that starts at `offset`."""
    return lambda start, end: locate(start + offset, end + offset)


def is_name(text: str) -> bool:
    """Return whether `text` is exactly one NAME token."""
    token = get_lexer().read_token(text, 0)
    return token.type == "NAME" and token.text == text
