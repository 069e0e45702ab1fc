"""Adjust a table's rows to match its dice, and report each change."""

from hackdsl.convert.importing.tables import Link, Row, Table
from hackdsl.convert.row_odds import RollOdds, compute_roll_odds
from hackdsl.diagnostics import quote_text
from hackdsl.syntax.ranges import (
    IntervalSet,
    Range,
    find_overlaps,
    format_ranges,
    get_lower_bound,
    is_reversed_range,
)

_NO_RESULT = "(no result)"
_MAX_GAPS = 20


def repair_table(table: Table) -> None:
    if not table.rows or not table.rows[0].ranges:
        return
    _resolve_overlaps(table)
    odds = compute_roll_odds(table.roll) if table.roll else None
    if odds:
        _drop_unreachable(table, odds)
    if odds and table.rows:
        _fill_gaps(table, odds)
    table.rows.sort(key=lambda row: get_lower_bound(row.ranges[0]))


def _describe_row(row: Row) -> str:
    return quote_text(format_ranges(row.ranges)) + (f" (line {row.span.line})" if row.span else "")


def _resolve_overlaps(table: Table) -> None:
    """Assign each overlap to the row with the lower start."""
    intervals: list[tuple[Range, int]] = []  # (range, row index) pairs.
    for row_index, row in enumerate(table.rows):
        for interval in row.ranges:
            if is_reversed_range(interval):
                message = (
                    f"{quote_text(format_ranges([interval]))} runs backwards, and is turned round"
                )
                table.log.warn("bad-range", message, row.span)
                interval = interval[::-1]
            intervals.append((interval, row_index))
    intervals.sort(key=lambda pair: get_lower_bound(pair[0]))
    removed_ranges = {}
    for first_index, second_index, overlap in find_overlaps(
        (interval, index) for index, (interval, _) in enumerate(intervals)
    ):
        first, second = (
            table.rows[intervals[first_index][1]],
            table.rows[intervals[second_index][1]],
        )
        message = (
            f"in {quote_text(table.title)}, rows {_describe_row(first)} "
            f"and {_describe_row(second)} both cover "
            f"{format_ranges([overlap])}; this overlap goes to the first"
        )
        table.log.warn("overlapping-rows", message, second.span, "give each number to one row")
        removed_ranges[second_index] = IntervalSet([overlap])
    remaining_ranges: list[list[Range]] = [[] for _ in table.rows]
    for index, (interval, row_index) in enumerate(intervals):
        remaining_ranges[row_index] += (
            removed_ranges[index].find_uncovered([interval])
            if index in removed_ranges
            else (interval,)
        )
    rows, table.rows = table.rows, []
    for row, ranges in zip(rows, map(tuple, remaining_ranges), strict=True):
        if ranges:
            table.rows.append(row if ranges == row.ranges else row._replace(ranges=ranges))
        else:
            table.add_omitted_row(format_ranges(row.ranges), row.cells)


def _drop_unreachable(table: Table, odds: RollOdds) -> None:
    rows = []
    for row in table.rows:
        if not odds.is_exact or any(map(odds.get_values_in, row.ranges)):
            rows.append(row)
            continue
        key = format_ranges(row.ranges)
        message = (
            f"in {quote_text(table.title)}, row {quote_text(key)} is unreachable on {table.roll}, "
            "so it is kept as a comment"
        )
        table.log.warn("unreachable-row", message, row.span, "check the table's dice")
        table.add_omitted_row(key, row.cells)
    table.rows = rows


def _fill_gaps(table: Table, odds: RollOdds) -> None:
    covered = [interval for row in table.rows for interval in row.ranges]
    gaps: list[Range] = []
    for interval in IntervalSet(covered).find_uncovered([(None, None)]):
        if numbers := odds.get_values_in(interval):
            # Exploding dice are unbounded, although their distribution is truncated.
            is_unbounded = interval[1] is None and not odds.is_exact
            gaps.append((int(numbers[0]), None if is_unbounded else int(numbers[-1])))
    if not gaps:
        return
    message = f"{quote_text(table.title)} has a gap: no row covers {format_ranges(gaps[:12])}"
    message += ", …" * (len(gaps) > 12)
    if not table.rerolls_gaps:
        hint = f"fill in the row that says {_NO_RESULT}"
        table.log.warn("table-gap", message, table.span, hint)
        empty_cells = [()] * (len(table.rows[0].cells) - 1)
        table.rows.append(Row(tuple(gaps), "", ((_NO_RESULT,), *empty_cells)))
        return
    table.log.warn("table-gap", f"{message}; as in Foundry, such a roll is made again")
    minimum, maximum = odds.values[0], odds.values[-1]
    if odds.is_uniform and maximum - minimum + 1 == len(odds.values) and len(gaps) < _MAX_GAPS:
        covered_ranges = IntervalSet(gaps).find_uncovered([(minimum, maximum)])
        table.comments.append(f"Rolled on {table.roll}, again until a row comes up.")
        table.roll = f"one_of({' + '.join(f'({low}..{high})' for low, high in covered_ranges)})"
    else:
        table.ids.append(self_id := f"table {id(table)}")
        table.rows.append(Row(tuple(gaps), "", ((Link((self_id,), "Roll again."),),)))
