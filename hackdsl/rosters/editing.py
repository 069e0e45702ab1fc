"""Apply pasted text or an opened file to the rows of a roster editor.

The rows may be incomplete or invalid, so that the user can correct them in place.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TypedDict

from hackdsl import limits
from hackdsl.diagnostics import InputError, LimitError, Report, Source
from hackdsl.ir.domains import match_name
from hackdsl.model.definitions import LocatedString
from hackdsl.model.settings_file import parse_setting
from hackdsl.rosters.input_tables import (
    InputTable,
    find_missing_columns,
    load_records,
    require_complete_table,
)
from hackdsl.rosters.interpretation import CellInterpreter
from hackdsl.rosters.records import parse_input_table
from hackdsl.rosters.roster import Roster, RowRecord, normalise_cell
from hackdsl.rosters.sheets import has_header
from hackdsl.syntax.csv_reader import read_rows


class EditorRow(TypedDict):
    name: str
    cells: dict[str, str]


def read_table(roster: Roster, source: Source) -> InputTable:
    return parse_input_table(roster, parse_setting(source, roster.name))


def paste_text(
    roster: Roster,
    rows: Sequence[EditorRow],
    source: Source,
    position: tuple[int, int],
    report: Report,
) -> list[EditorRow]:
    """Return `rows` with `source` pasted at `position`, a row index and a column index.

    Column 0 holds the names. Text with a header is read as a file is.
    """
    row_index, column_index = position
    if has_header(roster, source):
        return apply_table(roster, rows, read_table(roster, source), report, row_index)
    fields = [None, *roster.column_kinds][column_index:]
    records: list[RowRecord] = []
    for cells, span in read_rows(source, "\t"):
        if any(map(str.strip, cells)):
            limits.ROSTER_ROWS.check(len(records) + 1, span)
            texts = {
                field: LocatedString(text, span) for field, text in zip(fields, cells, strict=False)
            }
            name = texts.get(None, LocatedString("", span))
            records.append(RowRecord(name, {field: text for field, text in texts.items() if field}))
    interpreter = CellInterpreter(roster, report)
    changes = _to_editor_rows(
        roster, (interpreter.interpret_record(record, None) for record in records)
    )
    return _update_rows(rows, range(row_index, row_index + len(changes)), changes)


def apply_table(
    roster: Roster, rows: Sequence[EditorRow], table: InputTable, report: Report, row_index: int = 0
) -> list[EditorRow]:
    """Replace `rows` with `table`, or update them if it lacks names or columns.

    A table that has no names and is shorter than `rows` starts at `row_index`.
    """
    if not table.columns:
        require_complete_table(roster, table)
    records = CellInterpreter(roster, report).interpret_table(table, load_records(roster, table))
    if not records:
        roster.validate_rows(records, table.span)
    changes = _to_editor_rows(roster, records)
    if not table.has_names:
        start = row_index if len(changes) < len(rows) else 0
        return _update_rows(rows, range(start, start + len(changes)), changes)
    names = [row["name"] for row in rows]
    if find_missing_columns(roster, table) and any(
        match_name(row["name"], names) for row in changes
    ):
        names += [row["name"] for row in changes if not match_name(row["name"], names)]
        indices = [names.index(match_name(row["name"], names) or "") for row in changes]
        return _update_rows(rows, indices, changes)
    return _fill_defaults(roster, changes)


def list_bestiary_rows(roster: Roster, table: InputTable, report: Report) -> list[EditorRow]:
    """Return the rows of `table` that can be picked."""
    require_complete_table(roster, table)
    interpreter, records = CellInterpreter(roster, report), []
    interpreter.note_unused_headers(table)
    for row in table.rows:
        with suppress(InputError, LimitError):  # One malformed row must not hide the others.
            if row.name:
                records.append(interpreter.interpret_record(row.load()[0], table.decimal_separator))
    return _fill_defaults(roster, _to_editor_rows(roster, records))


def _to_editor_rows(roster: Roster, records: Iterable[RowRecord]) -> list[EditorRow]:
    return [
        {
            "name": normalise_cell(name.text),
            "cells": {
                column: normalise_cell(cell.text)
                for header, cell in cells.items()
                if (column := roster.match_column(header))
            },
        }
        for name, cells in records
    ]


def _fill_defaults(roster: Roster, rows: list[EditorRow]) -> list[EditorRow]:
    for row in rows:
        for column, text in roster.fallback_texts.items():
            row["cells"][column] = row["cells"].get(column) or text
    return rows


def _update_rows(
    rows: Sequence[EditorRow], indices: Iterable[int], changes: Iterable[EditorRow]
) -> list[EditorRow]:
    """Merge each of `changes` into the row at its index, or append it if there is no such row."""
    updated_rows = list(rows)
    for index, change in zip(indices, changes, strict=True):
        if index < len(updated_rows):
            row = updated_rows[index]
            name = change["name"] or row["name"]
            updated_rows[index] = {"name": name, "cells": row["cells"] | change["cells"]}
        else:
            updated_rows.append(change)
    return updated_rows
