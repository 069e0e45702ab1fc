"""Recognise cells that cannot belong to a column with a `range`.

A header may match by accident: a bestiary's `Speed` is a distance, not a bonus to initiative.
"""

import re
from collections.abc import Iterable

from hackdsl.ir.domains import match_name
from hackdsl.rosters.roster import Roster
from hackdsl.syntax.scalars import parse_number
from hackdsl.values import format_value

_DISTANCE = re.compile(
    r"\d ?(?:(?:ft|feet|foot|m|met(?:re|er)s?|yds?|yards?|sq|squares?|hex(?:es)?)\b|['′’\"″])",
    re.IGNORECASE,
)
_LEADING_NUMBER = re.compile(r"[-+]?\d{1,100}(?:\.\d{1,100})?(?= ?\(| [^\W\d]|$)")


def uses_aliases(roster: Roster, headers: Iterable[str]) -> bool:
    """Return whether any of `headers` is an alias, so that they were not written for `roster`."""
    return any(
        roster.match_column(header) and not match_name(header, roster.column_kinds)
        for header in headers
    )


def is_outside_range(roster: Roster, column: str, text: str, has_aliases: bool) -> bool:
    """Return whether `column` has a `range`, and `text` is a distance or a number outside it.

    Numbers are tested only if the input `has_aliases`: otherwise an extreme one is deliberate.
    """
    definition = roster.table.columns.get(column)
    if definition is None or definition.range is None:
        return False
    match = has_aliases and _LEADING_NUMBER.match(text.replace("−", "-"))
    number, (low, high) = parse_number(match[0].lstrip("+")) if match else None, definition.range
    return bool(_DISTANCE.search(text)) or (number is not None and not low <= number <= high)


def find_mismatched_cell(
    roster: Roster, column: str, texts: Iterable[str], has_aliases: bool
) -> str | None:
    """Return one of `texts` if most are outside the range of `column`, which has a default."""
    definition = roster.table.columns.get(column)
    if not (definition and definition.range and definition.default):
        return None
    cells = [text for text in texts if any(map(str.isdigit, text))]
    mismatches = [text for text in cells if is_outside_range(roster, column, text, has_aliases)]
    return mismatches[0] if 2 * len(mismatches) > len(cells) else None


def describe_range(roster: Roster, column: str) -> str:
    low, high = map(format_value, roster.table.columns[column].range or ())
    return f"a plain number from {low} to {high}"
