"""Parse numbers and booleans from user input."""

import re
from fractions import Fraction

from hackdsl import limits
from hackdsl.diagnostics import LimitError, Span
from hackdsl.values import Number, normalise_number

_FRACTION_GLYPHS = {"½": (1, 2), "⅓": (1, 3), "⅔": (2, 3), "¼": (1, 4), "¾": (3, 4)}
_NUMBER = r"[-+−–]?(?:[0-9]+(?: ?/ ?0*[1-9][0-9]*)?|[0-9]*\.[0-9]+|[0-9]*[½⅓⅔¼¾])"
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def parse_number(text: str) -> Number | None:
    """Parse `3`, `+3`, `−2`, `0.5`, `7/2` or `3½`.

    Return None if `text` is invalid or exceeds the digit limit.
    """
    text = text.strip()
    try:
        return parse_number_literal(text) if re.fullmatch(_NUMBER, text) else None
    except LimitError:
        return None


def parse_number_literal(text: str, span: Span | None = None) -> Number:
    """Parse `text`, which must be a valid number literal."""
    if text[0] in "-+−–":
        magnitude = parse_number_literal(text[1:], span)
        return magnitude if text[0] == "+" else -magnitude
    if text.isdigit():
        limits.DIGITS.check(len(text), span)
        return int(text)
    limits.DIGITS.check(max(map(len, text.split("/"))), span)
    if text[-1] in _FRACTION_GLYPHS:
        return int(text[:-1] or 0) + Fraction(*_FRACTION_GLYPHS[text[-1]])
    return normalise_number(Fraction(text.replace(" ", "")))


def parse_boolean(text: str) -> bool | None:
    return _BOOLEANS.get(text.strip().lower())
