"""Locate a roster's rows in a spreadsheet by matching its headers."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import zip_longest

from hackdsl.diagnostics import InputError, Source, Span, quote_text
from hackdsl.ir.domains import match_name
from hackdsl.model.definitions import VALUE, LocatedString
from hackdsl.model.sheet_files import Workbook
from hackdsl.rosters.column_ranges import find_mismatched_cell, uses_aliases
from hackdsl.rosters.grids import Grid, read_csv_grid, read_json_grid
from hackdsl.rosters.input_tables import InputRow, InputTable
from hackdsl.rosters.roster import Roster, RowRecord
from hackdsl.syntax.csv_reader import detect_delimiter, sample_rows
from hackdsl.syntax.locale_numbers import find_decimal_separator, has_ambiguous_separator
from hackdsl.syntax.scalars import parse_number

_NAME_HEADERS = ("name", "character", "character name", "hero", "creature", "monster", "who")
_COUNT_HEADERS = ("count", "qty", "qty.", "quantity")
_SUMMARY_LABELS = ("total", "totals", "sum", "average", "mean")
# The number of leading rows, or columns, that are searched for the header.
_HEADER_SEARCH_LIMIT = 30


@lru_cache(maxsize=4)  # A sweep applies the same file to each of its settings.
def read_sheet(roster: Roster, source: Source) -> InputTable | None:
    """Return the rows of `roster` in `source`, or None if it is a list or mapping in another form
    than a JSON array of records. Raise `InputError` if it is invalid.
    """
    if isinstance(source, Workbook):
        return _read_best_worksheet(roster, source)
    if is_structured_text(source):
        grid = read_json_grid(source)
        return grid and _read_table(roster, grid, 0, range(1, len(grid.rows)), None)
    delimiter = detect_delimiter(source, partial(_score_layout, roster), ",")
    return _read_grid(roster, source, delimiter)


def has_header(roster: Roster, source: Source) -> bool:
    """Return whether the delimited text in `source` names any column of `roster`."""
    rows = sample_rows(source, detect_delimiter(source, partial(_score_layout, roster), "\t"))
    if roster.has_columns:
        return _score_layout(roster, rows) > 0
    return any(is_name_header(roster, row[0]) for row in rows[:1] if row)


def is_structured_text(source: Source) -> bool:
    is_csv_file = source.name.lower().endswith((".csv", ".tsv"))
    return not is_csv_file and bool(re.match(r"\s*[\[{]", source.text))


def is_name_header(roster: Roster, text: str) -> bool:
    return match_name(text, (*_NAME_HEADERS, roster.name)) is not None


def find_count_column(roster: Roster, headers: Sequence[str]) -> int | None:
    """Return the index of the header that repeats rows, unless it names a column of `roster`."""
    return next(
        (
            index
            for index, header in enumerate(headers)
            if match_name(header, _COUNT_HEADERS) and not roster.match_column(header)
        ),
        None,
    )


def find_name_column(
    roster: Roster, headers: Sequence[str], rows: Sequence[Sequence[str]]
) -> int | None:
    """Return the index of the column with a name header, or else of the first unmatched column,
    preferring one that is not purely numeric.
    """
    for name_header in (*_NAME_HEADERS, roster.name):
        if header := match_name(name_header, headers):
            return headers.index(header)
    unmatched_columns = {
        index: [row[index] for row in rows if index < len(row) and row[index]]
        for index, header in enumerate(headers)
        if not roster.match_column(header) and not match_name(header, _COUNT_HEADERS)
    }
    for index, cells in unmatched_columns.items():
        if any(parse_number(cell) is None for cell in cells):
            return index
    return 0 if 0 in unmatched_columns and (unmatched_columns[0] or not rows) else None


def _read_best_worksheet(roster: Roster, workbook: Workbook) -> InputTable:
    """Read the worksheet that is named after `roster`, or else the first with the most columns."""
    if title := match_name(roster.name, workbook.worksheets):
        return _read_grid(roster, workbook.worksheets[title], ",")._replace(decimal_separator=".")
    tables = [_read_grid(roster, source, ",") for source in workbook.worksheets.values()]
    return max(
        (table._replace(decimal_separator=".") for table in tables if table.rows),
        key=lambda table: len(table.columns),
        default=InputTable([], workbook.get_full_span(), list(roster.column_kinds)),
    )


def _read_grid(roster: Roster, source: Source, delimiter: str) -> InputTable:
    grid = read_csv_grid(source, delimiter)
    if not grid.rows:
        return InputTable([], Span(source, 0, 0), list(roster.column_kinds))
    if not roster.has_columns:
        return _read_name_value_table(roster, grid, delimiter)
    if _count_in_best_column(roster, grid.rows) > _find_header(roster, grid.rows)[1]:
        grid = grid.transpose()
    header_index, _ = _find_header(roster, grid.rows)
    # A header may be repeated, as at the top of each printed page.
    row_indices = [
        index
        for index in range(header_index + 1, len(grid.rows))
        if grid.rows[index] != grid.rows[header_index]
    ]
    return _drop_summary_rows(_read_table(roster, grid, header_index, row_indices, delimiter))


def _score_layout(roster: Roster, rows: Sequence[Sequence[str]]) -> int:
    if roster.has_columns:
        return max(_find_header(roster, rows)[1], _count_in_best_column(roster, rows))
    return sum(len(list(filter(None, row))) == 2 for row in rows[:_HEADER_SEARCH_LIMIT])


def _find_header(roster: Roster, rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """Return the index of the row that names the most columns, and their count."""
    counts = [
        len({roster.match_column(cell) for cell in row} - {None})
        for row in rows[:_HEADER_SEARCH_LIMIT]
    ]
    return (counts.index(max(counts)), max(counts)) if counts else (0, 0)


def _count_in_best_column(roster: Roster, rows: Sequence[Sequence[str]]) -> int:
    """Return the most columns of `roster` that one column of `rows` names, as it does in a sheet
    with one column per character.
    """
    leading_cells = [row[:_HEADER_SEARCH_LIMIT] for row in rows[:200] if len(row) > 1]
    return _find_header(roster, list(zip_longest(*leading_cells, fillvalue="")))[1]


def _read_table(
    roster: Roster, grid: Grid, header_index: int, row_indices: Sequence[int], delimiter: str | None
) -> InputTable:
    headers = [grid.get_text(header_index, index) for index in range(len(grid.rows[header_index]))]
    body = [grid.rows[index] for index in row_indices]
    mismatched_cells = _find_mismatched_cells(roster, headers, body)
    usable_headers = ["" if header in mismatched_cells else header for header in headers]
    column_indices = _match_headers(roster, grid, header_index, usable_headers)
    name_index = find_name_column(roster, headers, body)
    count_index = find_count_column(roster, headers)

    def load_row(row_index: int) -> tuple[RowRecord, LocatedString | None]:
        name = grid.get_cell(row_index, name_index or 0)
        name = name._replace(text="") if name_index is None else name
        if len(grid.rows[row_index]) > len(headers):
            message = f"{roster.describe_location(name.text)} has more cells than the header"
            span = grid.locate(row_index, len(grid.rows[row_index]) - 1)
            hint = f"put quotes around a cell that holds `{delimiter}`"
            raise InputError("bad-roster", message, span, hint)
        cells = {
            column: grid.get_cell(row_index, index) for column, index in column_indices.items()
        }
        count_cell = None if count_index is None else grid.get_cell(row_index, count_index)
        return RowRecord(name, cells), count_cell

    used_indices = {name_index, count_index, *column_indices.values()}
    number_texts = [
        row[index]
        for column, index in column_indices.items()
        if roster.column_kinds[column] == "number"
        for row in body
        if index < len(row)
    ]
    return InputTable(
        [
            InputRow(
                "" if name_index is None else grid.get_text(index, name_index),
                partial(load_row, index),
            )
            for index in row_indices
        ],
        grid.locate(header_index, 0),
        list(column_indices),
        [header for index, header in enumerate(headers) if header and index not in used_indices],
        name_index is not None,
        _choose_decimal_separator(number_texts, delimiter),
        mismatched_cells,
    )


def _find_mismatched_cells(
    roster: Roster, headers: Sequence[str], rows: Sequence[Sequence[str]]
) -> dict[str, str]:
    """Return a sample cell for each header whose cells do not fit the column that it names."""
    cells, has_aliases = {}, uses_aliases(roster, headers)
    for index, header in enumerate(headers):
        texts = (row[index] for row in rows if index < len(row))
        column = roster.match_column(header)
        if column and (cell := find_mismatched_cell(roster, column, texts, has_aliases)):
            cells[header] = cell
    return cells


def _match_headers(
    roster: Roster, grid: Grid, header_index: int, headers: Sequence[str]
) -> dict[str, int]:
    """Return the index of the preferred header for each column that has one."""
    index_by_match: dict[tuple[str, int], int] = {}
    for index, header in enumerate(headers):
        match = roster.match_header(header)
        if match and index_by_match.setdefault(match, index) != index:
            message = (
                f"the rows for {quote_text(roster.name)} have two columns {quote_text(match[0])}"
            )
            raise InputError("bad-roster", message, grid.locate(header_index, index), "rename one")
    return {column: index for (column, _), index in sorted(index_by_match.items(), reverse=True)}


def _choose_decimal_separator(texts: Sequence[str], delimiter: str | None) -> str | None:
    """`delimiter` is None for JSON, in which the roster editor submits its rows."""
    if delimiter is None:
        is_ambiguous = any(has_ambiguous_separator(text, ",") for text in texts)
    else:
        # The locales that write a decimal comma delimit with a semicolon or a tab.
        is_ambiguous = delimiter in (";", "\t")
    return find_decimal_separator(texts) or (None if is_ambiguous else ".")


def _read_name_value_table(roster: Roster, grid: Grid, delimiter: str) -> InputTable:
    """Read the rows of a table without columns. The header is optional."""
    start = next((index for index, row in enumerate(grid.rows) if len(row) > 1), 0)
    first_row = grid.rows[start]
    has_header = (
        not first_row[0]
        or is_name_header(roster, first_row[0])
        or (roster.column_kinds[VALUE] == "number" and not re.search(r"\d", first_row[-1]))
    )
    count_index = find_count_column(roster, first_row) if has_header else None
    count_index = count_index if len(first_row) > 2 else None  # Otherwise it is the value.
    value_index = 2 if count_index == 1 else 1

    def load_row(row_index: int) -> tuple[RowRecord, LocatedString | None]:
        name = grid.get_cell(row_index, 0)
        if len(grid.rows[row_index]) > (width := 3 if count_index else 2):
            message = f"{roster.describe_location(name.text)} has more than a name and a value"
            span = grid.locate(row_index, width)
            raise InputError("bad-roster", message, span, "keep just those two columns")
        count_cell = grid.get_cell(row_index, count_index) if count_index else None
        return RowRecord(name, {VALUE: grid.get_cell(row_index, value_index)}), count_cell

    row_indices = range(start + has_header, len(grid.rows))
    values = [grid.get_text(index, value_index) for index in row_indices]
    table = InputTable(
        [InputRow(grid.get_text(index, 0), partial(load_row, index)) for index in row_indices],
        grid.locate(start, 0),
        [VALUE],
        decimal_separator=_choose_decimal_separator(values, delimiter),
    )
    return _drop_summary_rows(table)


def _drop_summary_rows(table: InputTable) -> InputTable:
    rows = list(table.rows)
    while len(rows) > 1 and match_name(rows[-1].name.rstrip(":"), _SUMMARY_LABELS):
        rows.pop()
    return table._replace(rows=rows)
