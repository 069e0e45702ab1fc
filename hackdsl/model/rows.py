"""Validate and merge table rows that are keyed by number ranges."""

from hackdsl.diagnostics import Report, quote_text
from hackdsl.syntax.nodes import Entry, Scalar
from hackdsl.syntax.ranges import (
    IntervalSet,
    find_overlaps,
    format_ranges,
    get_lower_bound,
    is_reversed_range,
    parse_ranges,
)


def parse_row_ranges(rows: dict[str, Entry], report: Report) -> dict[str, Entry]:
    """Return one file's `rows` with `ranges` set, and report overlaps."""
    parsed_rows = {name: _parse_row_key(row, report) for name, row in rows.items()}
    owned_ranges = ((interval, row.key) for row in parsed_rows.values() for interval in row.ranges)
    for first_key, second_key, overlap in find_overlaps(owned_ranges):
        first, second = sorted((first_key, second_key), key=lambda key: key.span.start)
        report.add_error(
            "overlapping-rows",
            second.span,
            f"rows {quote_text(first.text)} (line {first.span.line}) and {quote_text(second.text)} "
            f"both cover {format_ranges([overlap])}",
            "give each number to one row",
        )
    return parsed_rows


def _parse_row_key(row: Entry, report: Report) -> Entry:
    ranges = parse_ranges(row.key.text) or ()
    if any(map(is_reversed_range, ranges)):
        ranges = tuple(
            interval[::-1] if is_reversed_range(interval) else interval for interval in ranges
        )
        message = f"{quote_text(row.key.text)} runs backwards"
        report.add_error("bad-range", row.key.span, message, f"write `{format_ranges(ranges)}`")
    return Entry(row.key, row.value, ranges)


def subtract_overridden_ranges(
    inherited: dict[str, Entry], changes: dict[str, Entry]
) -> dict[str, Entry]:
    """Return `inherited` without the numbers that the rows in `changes` cover.

    A row with identical ranges is retained under its key in `changes`, so that the two merge.
    """
    key_by_ranges = {row.ranges: name for name, row in changes.items() if row.ranges}
    overridden = IntervalSet(interval for ranges in key_by_ranges for interval in ranges)
    filtered_rows = {}
    for name, row in inherited.items():
        if row.ranges in key_by_ranges:
            filtered_rows[key_by_ranges[row.ranges]] = row
        elif (remaining := overridden.find_uncovered(row.ranges)) == row.ranges:
            filtered_rows[name] = row
        elif remaining:
            key = Scalar(row.key.span, format_ranges(remaining))
            filtered_rows[key.text] = Entry(key, row.value, remaining)
    return filtered_rows


def sort_rows(rows: dict[str, Entry]) -> dict[str, Entry]:
    if not all(row.ranges for row in rows.values()):
        return rows
    return dict(sorted(rows.items(), key=lambda item: get_lower_bound(item[1].ranges[0])))
