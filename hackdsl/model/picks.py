"""Parse a selection of rows by name and count, such as `2 Goblin, Wolf`."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from hackdsl import limits
from hackdsl.diagnostics import InputError, Span, format_list, quote_text, suggest_spelling
from hackdsl.model.definitions import LocatedString

_Row = TypeVar("_Row")

_COUNT_PATTERNS = (
    re.compile(r"(?P<count>\d{1,9})(?: ?[x×*])? (?P<name>.+)", re.IGNORECASE),
    re.compile(r"(?P<name>.+?)(?: [x×*]|:) ?(?P<count>\d{1,9})", re.IGNORECASE),
)
_PLURAL_SUFFIXES = (("", ""), ("s", ""), ("es", ""), ("ves", "f"), ("ies", "y"), ("men", "man"))
_MAX_COMMAS_IN_NAME = 3


def parse_picks(
    table_label: str,
    value: LocatedString,
    row_names: Sequence[str],
    find_row: Callable[[str], _Row | None],
) -> Iterator[tuple[_Row, int]]:
    """Yield each row that `value` names, with its count. Raise `InputError` or `LimitError`.

    `find_row` receives a case-folded name. `row_names` supplies the hint for an unknown name.
    """
    limits.LENGTH.check(len(value.text), value.span)
    text = " ".join(value.text.split())
    is_collection = text[:1] + text[-1:] in ("[]", "{}")
    pieces = [
        piece for piece in (text[1:-1] if is_collection else text).split(",") if piece.strip()
    ]
    limits.ROSTER_ROWS.check(len(pieces), value.span)
    total_count = 0
    while pieces:
        # A name may contain commas, as in `Dragon, Red`, so the longest match is taken.
        for length in range(min(len(pieces), _MAX_COMMAS_IN_NAME + 1), 0, -1):
            if item := _find_item(",".join(pieces[:length]).strip().strip("\"'"), find_row):
                total_count += item[1]
                limits.ROSTER_ROWS.check(total_count, value.span)
                yield item
                del pieces[:length]
                break
        else:
            raise _make_unknown_row_error(table_label, pieces[0].strip(), row_names, value.span)


def number_copies(name: str, count: int) -> list[str]:
    """Return `count` copies of `name`, numbered from 1 if there are several."""
    if count == 1 or not name:
        return [name] * count
    return [f"{name} {number}" for number in range(1, count + 1)]


def _find_item(item: str, find_row: Callable[[str], _Row | None]) -> tuple[_Row, int] | None:
    """Return the row and the count that `item` denotes. A name may start with a number."""
    for name, count in [(item, 1), *_split_count(item)]:
        key = name.strip("\"'").casefold()
        for suffix, replacement in _PLURAL_SUFFIXES:
            if key.endswith(suffix) and (row := find_row(key.removesuffix(suffix) + replacement)):
                return row, count
    return None


def _split_count(item: str) -> list[tuple[str, int]]:
    matches = filter(None, (pattern.fullmatch(item) for pattern in _COUNT_PATTERNS))
    return [(match["name"], int(match["count"])) for match in matches]


def _make_unknown_row_error(
    table_label: str, item: str, names: Sequence[str], span: Span
) -> InputError:
    name = next((name for name, _ in _split_count(item)), item)
    folded_name = name.casefold()
    containing_names = [candidate for candidate in names if folded_name in candidate.casefold()]
    # `suggest_spelling` reads only the leading candidates.
    candidates = sorted(names, key=lambda candidate: candidate[:1].casefold() != folded_name[:1])
    hint = (
        None if containing_names else suggest_spelling(name, candidates)
    ) or f"choose {format_list(map(quote_text, containing_names or names))}"
    message = f"no row to pick for {table_label} is called {quote_text(name)}"
    return InputError("unknown-name", message, span, hint)
