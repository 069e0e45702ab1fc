"""Find the tables in a grid of cells, in the layouts of rulebooks and spreadsheets."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hackdsl.convert.importing.layouts import (
    is_range_line,
    split_by_table_column,
    transpose_horizontal_table,
)
from hackdsl.convert.importing.notation import TITLE_DICE, assign_dice, is_dice, parse_row_ranges
from hackdsl.convert.importing.tables import Line, Row, Table, get_cell_text
from hackdsl.convert.importing.weights import (
    compute_integer_weights,
    is_weight_column,
    is_weight_header,
)
from hackdsl.convert.row_odds import compute_roll_odds
from hackdsl.diagnostics import InputError, quote_text
from hackdsl.dice.spec import format_numbered_die
from hackdsl.syntax.ranges import RANGE_SYNTAX_HINT, IntervalSet, Ranges

CELLS_JOINED_MESSAGE = "this row has more cells than the header, so the last ones are joined"

_GENERIC_HEADERS = {"", "result", "results", "text", "description", "outcome", "entry", "value"}
_INDEX_HEADERS = {"", "#", "no", "no.", "nr", "nr.", "id", "index", "row"}
_TOTAL = re.compile(r"(?:(?:grand |sub-?)?totals?|sum|summe|gesamt)(?: weights?)?:?", re.I)
_LOOKUP_HEADERS = {"number", "level", "score", "rank"}
_PERCENT = re.compile(r"[<>]?\s*([0-9]{1,3}(?:\.[0-9]+)?)\s*%")
_DATE = re.compile(r"[0-9]+[-/. ][^\W\d]{3,}|[^\W\d]{3,}[-/. ][0-9]+$|[0-9]+[/.-][0-9]+[/.-][0-9]+")


class _Section(NamedTuple):
    """A column of ranges, and the result columns that belong to it."""

    key_column: int
    columns: list[int]


def extract_tables(title: str | None, default_title: str, lines: Sequence[Line]) -> Iterator[Table]:
    """Yield the tables in `lines`, which start with any header.

    Untitled ones get `default_title`.
    """
    has_empty_header = bool(lines) and not any(lines[0].cells)
    lines = [line for line in lines if any(line.cells)]
    if len(lines) > 2 and sum(map(bool, lines[0].cells)) == 1 and is_range_line(lines[1]):
        caption = next(get_cell_text(cell) for cell in lines[0].cells if cell)
        if is_dice(caption):
            title, lines = f"{title or default_title} ({caption})", lines[1:]
    lines = list(transpose_horizontal_table(title, lines))
    if not lines or (len(lines) == 1 and is_dice(lines[0].get_text(0))):
        return
    used_columns = sorted(
        {column for line in lines for column, cell in enumerate(line.cells) if cell}
    )
    has_header = parse_row_ranges(lines[0].get_text(used_columns[0])) is None and len(lines) > 1
    # Below an empty header, the first row is the real header only if ranges follow it.
    has_header = has_header and not (
        has_empty_header and parse_row_ranges(lines[1].get_text(used_columns[0])) is None
    )
    header, body = (lines[0], lines[1:]) if has_header else (Line((), lines[0].span), lines)
    has_total = len(body) > 1 and _is_total_row(body[-1], header, used_columns)
    body = body[:-1] if has_total else body
    weight_column = _find_weight_column(header, body, used_columns)
    sections = _split_sections(
        header, body, [column for column in used_columns if column != weight_column]
    )
    if (
        sections
        and weight_column is not None
        and _is_index_column(header, body, sections[0].key_column, title)
    ):
        used_columns.remove(sections[0].key_column)
        sections = []
    elif (
        weight_column == used_columns[0]
        and sections
        and not is_dice(header.get_text(sections[0].key_column))
    ):
        sections = []
    elif sections and weight_column is not None:
        sections, weight_column = _split_sections(header, body, used_columns), None
    if len(sections) == 1 and (split := split_by_table_column(body, *sections[0])):
        name_column, bodies = split
        title_dice = TITLE_DICE.search(title or "")
        has_dice_header = is_dice(header.get_text(sections[0].key_column))
        suffix = f" ({title_dice[0]})" if title_dice and not has_dice_header else ""
        for name, table_body in bodies.items():
            table_lines = [
                Line([*cells[:name_column], (), *cells[name_column + 1 :]], span)
                for cells, span in (header, *table_body)
            ]
            yield from extract_tables(name + suffix, default_title, table_lines)
        return
    groups = _group_sections(header, body, sections) if sections else [[_Section(-1, used_columns)]]
    for group in groups:
        labels = [header.get_text(column) for column in group[0].columns]
        content_labels = [
            header.get_text(column) for column in group[0].columns if column != weight_column
        ]
        sole_label = (
            content_labels[0]
            if len(content_labels) == 1 and content_labels[0].lower() not in _GENERIC_HEADERS
            else None
        )
        if title and len(groups) > 1 and labels[0]:
            table = Table(f"{title}: {labels[0]}")
        else:
            table = Table(title or sole_label or default_title)
        table.span, table.columns = header.span, labels
        if sections:
            _read_ranged_rows(table, header, body, group)
        else:
            _read_unranged_rows(table, header, body, used_columns, weight_column)
        if has_total:
            table.record_loss("a last row that gives the total is left out")
        _drop_probability_column(table)
        if len(table.columns) == 1:
            label = table.columns.pop()
            if label.lower() not in _GENERIC_HEADERS and label.lower() not in table.title.lower():
                table.comments.insert(0, label)
        yield table


def _is_total_row(line: Line, header: Line, used_columns: list[int]) -> bool:
    """Return whether `line` is `Total` among numbers. `6,Total` under a dice header is a result."""
    text_columns = [
        column for column in used_columns if re.search(r"[^\W\d]", line.get_text(column))
    ]
    if (
        len(used_columns) < 2
        or len(text_columns) != 1
        or not _TOTAL.fullmatch(line.get_text(text_columns[0]))
    ):
        return False
    preceding_columns = [
        column for column in used_columns if column < text_columns[0] and line.get_text(column)
    ]
    return all(
        is_weight_column(header.get_text(column), [line.get_text(column)])
        for column in preceding_columns
    )


def _find_weight_column(header: Line, body: Sequence[Line], used_columns: list[int]) -> int | None:
    columns = (
        (column, [line.get_text(column) for line in body])
        for column in used_columns
        if len(used_columns) > 1
    )
    return next(
        (column for column, texts in columns if is_weight_column(header.get_text(column), texts)),
        None,
    )


def _is_index_column(header: Line, body: Sequence[Line], column: int, title: str | None) -> bool:
    """Return whether `column` contains only row numbers."""
    if header.get_text(column).lower() not in _INDEX_HEADERS or TITLE_DICE.search(title or ""):
        return False
    return _collect_ranges(body, column) == tuple(
        (row_index + 1, row_index + 1) for row_index in range(len(body))
    )


def _split_sections(header: Line, body: Sequence[Line], used_columns: list[int]) -> list[_Section]:
    def has_ranges(column: int) -> bool:
        texts = [text for line in body if (text := line.get_text(column))]
        # Under a dice header one range suffices: a spreadsheet may have converted others to dates.
        if is_dice(header.get_text(column)):
            return any(parse_row_ranges(text) or _DATE.match(text) for text in texts)
        return sum(parse_row_ranges(text) is not None for text in texts) * 2 > len(texts)

    if len(used_columns) < 2:
        return []
    dice_columns = (
        column for column in used_columns if is_dice(header.get_text(column)) and has_ranges(column)
    )
    first_key_column = next(dice_columns, used_columns[0] if has_ranges(used_columns[0]) else None)
    if first_key_column is None:
        return []
    sections = [
        _Section(first_key_column, [column for column in used_columns if column < first_key_column])
    ]
    for column in (column for column in used_columns if column > first_key_column):
        label = header.get_text(column)
        is_key = is_dice(label) or label.lower() == header.get_text(first_key_column).lower()
        if not label:
            # Without a header, a key column repeats or continues the previous key column's numbers.
            first_ranges, previous_ranges = (
                _collect_ranges(body, column)[:1],
                _collect_ranges(body, sections[-1].key_column),
            )
            is_key = first_ranges == previous_ranges[:1] or any(
                low and low - 1 == previous_ranges[-1][1]
                for low, _ in first_ranges
                if previous_ranges
            )
        if is_key and sections[-1].columns and column != used_columns[-1] and has_ranges(column):
            sections.append(_Section(column, []))
        else:
            sections[-1].columns.append(column)
    return sections


def _collect_ranges(body: Sequence[Line], column: int) -> Ranges:
    return tuple(
        interval for line in body for interval in parse_row_ranges(line.get_text(column)) or ()
    )


def _group_sections(
    header: Line, body: Sequence[Line], sections: list[_Section]
) -> list[list[_Section]]:
    """Group adjacent `sections` into one table if their headers match and their ranges continue."""

    def get_labels(section: _Section) -> list[str]:
        return [
            header.get_text(column).lower() for column in (section.key_column, *section.columns)
        ]

    groups = [[sections[0]]]
    for section in sections[1:]:
        first_section = groups[-1][0]
        has_same_headers = len(section.columns) == len(first_section.columns) and (
            get_labels(section) == get_labels(first_section) or not any(get_labels(section)[1:])
        )
        if has_same_headers and IntervalSet(
            _collect_ranges(body, first_section.key_column)
        ).find_uncovered(_collect_ranges(body, section.key_column)[:1]):
            groups[-1].append(section)
        else:
            groups.append([section])
    return groups


def _read_ranged_rows(
    table: Table, header: Line, body: Sequence[Line], group: list[_Section]
) -> None:
    for key_column, columns in group:
        for line in body:
            text, cells = line.get_text(key_column), tuple(map(line.get_cell, columns))
            if ranges := parse_row_ranges(text):
                table.rows.append(Row(ranges, "", cells, line.span))
            elif (text or any(cells)) and text != (header.get_text(key_column) or None):
                cause = f"{quote_text(text)} is not a range" if text else "it has no number"
                hint = RANGE_SYNTAX_HINT
                if _DATE.match(text):
                    hint = "a spreadsheet may have made a date of it: format the column as text"
                table.log.warn("bad-range", f"this row is left out: {cause}", line.span, hint)
                table.add_omitted_row(text, cells)
    label = header.get_text(group[0].key_column)
    if table.rows and label.lower() not in _LOOKUP_HEADERS:
        title_dice = TITLE_DICE.search(table.title)
        assign_dice(table, label if is_dice(label) or not title_dice else title_dice[0])


def _read_unranged_rows(
    table: Table,
    header: Line,
    body: Sequence[Line],
    used_columns: list[int],
    weight_column: int | None,
) -> None:
    """Read rows that are weighted, named by the first column, or else numbered in order."""
    widths, sides = [1] * len(body), len(body)
    if weight_column is not None:
        texts, spans = [line.get_text(weight_column) for line in body], [line.span for line in body]
        try:
            widths, sides = compute_integer_weights(header.get_text(weight_column), texts, spans)
        except InputError as error:
            table.error = error
    elif label := next(filter(is_weight_header, map(header.get_text, used_columns)), None):
        message = f"{quote_text(label)} holds no plain numbers, so every row is as likely"
        table.log.warn("guessed", message, header.span, "write weights as `3`, `2.5` or `40%`")
    names = [line.get_text(used_columns[0]) for line in body]
    is_named = (
        weight_column is None
        and len(used_columns) > 1
        and all(names)
        and len(set(names)) == len(names)
    )
    is_named = is_named and not any(parse_row_ranges(name) and not name.isdigit() for name in names)
    columns = (
        used_columns[1:]
        if is_named
        else [column for column in used_columns if column != weight_column]
    )
    table.columns = [header.get_text(column) for column in columns]
    last_face = 0
    for line, name, width in zip(body, names, widths, strict=True):
        cells = tuple(map(line.get_cell, columns))
        if is_named:
            table.rows.append(Row((), name, cells, line.span))
        elif width:
            table.rows.append(Row(((last_face + 1, last_face + width),), "", cells, line.span))
            last_face += width
        else:
            table.add_unreachable_row("weight 0", cells)
    if last_face:
        table.roll = f"1{format_numbered_die(sides)}"
    if len(used_columns) == 1 and header.cells:
        message = (
            f"{quote_text(header.get_text(used_columns[0]))} is taken "
            "as the list's heading, not as an entry"
        )
        table.log.warn("guessed", message, header.span, "if it is one, put a title above it")


def _drop_probability_column(table: Table) -> None:
    """Drop a last column that only repeats the dice's probabilities, so it is not part
    of results."""
    if not table.roll or len(table.columns) < 2:
        return
    for row in table.rows:
        match = _PERCENT.fullmatch(get_cell_text(row.cells[-1]))
        odds = compute_roll_odds(table.roll) if match else None
        if (
            not match
            or not odds
            or abs(float(match[1]) - 100 * odds.get_probability(row.ranges)) > 0.5
        ):
            return
    table.columns.pop()
    table.rows = [row._replace(cells=row.cells[:-1]) for row in table.rows]
