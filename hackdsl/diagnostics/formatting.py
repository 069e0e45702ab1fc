"""Text formatting helpers for diagnostic messages."""

import re
from collections.abc import Iterable
from itertools import islice

_CONTROL_CHARACTERS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_MAX_QUOTE_LENGTH = 60
_MAX_LIST_ITEMS = 12
_MAX_CANDIDATES = 2_000


def replace_control_characters(text: str) -> str:
    """Replace each character in `text` that could control a terminal with U+FFFD."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


def is_displayable_line(text: str) -> bool:
    """Return whether `text` is one line without control characters.

    Unlike `str.isprintable`, it accepts the joiner in an emoji and a no-break space.
    """
    return not _CONTROL_CHARACTERS.search(text) and not re.search(
        "[\t\n\u2028\u2029\ufeff\ufffe\uffff]", text
    )


def quote_text(text: str) -> str:
    return f"'{text}'" if len(text) <= _MAX_QUOTE_LENGTH else f"'{text[:_MAX_QUOTE_LENGTH]}…'"


def format_list(items: Iterable[str], conjunction: str = "or") -> str:
    """Format `items` as `a, b or c`, truncated after `_MAX_LIST_ITEMS`."""
    truncated = [item[:_MAX_QUOTE_LENGTH] for item in islice(items, _MAX_LIST_ITEMS + 1)]
    if len(truncated) > _MAX_LIST_ITEMS:
        return ", ".join(truncated[:-1]) + ", …"
    if len(truncated) < 2:
        return "".join(truncated)
    return f"{', '.join(truncated[:-1])} {conjunction} {truncated[-1]}"


def suggest_spelling(word: str, candidates: Iterable[str]) -> str | None:
    """Return a hint that names the closest of `candidates` to `word`, or None if none is close."""
    from difflib import get_close_matches

    by_lowercase = {name.lower(): name for name in islice(candidates, _MAX_CANDIDATES)}
    matches = get_close_matches(word.lower()[:_MAX_QUOTE_LENGTH], by_lowercase, n=1, cutoff=0.66)
    return f"did you mean {quote_text(by_lowercase[matches[0]])}?" if matches else None
