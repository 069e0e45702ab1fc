"""A grid of cell texts, from CSV rows or JSON records. A cell's span is computed on demand, as a
bestiary has many cells that are never used.
"""

import json
import re
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from hackdsl import limits
from hackdsl.diagnostics import InputError, Source, Span
from hackdsl.model.definitions import LocatedString
from hackdsl.rosters.roster import normalise_cell
from hackdsl.syntax.csv_reader import read_rows

_JSON_PUNCTUATION = re.compile(r"\s*[\[,]?\s*")


class _Numeral(str):
    """A JSON number, as written."""


class Grid(NamedTuple):
    rows: Sequence[Sequence[str]]  # Stripped texts. No row is empty, or ends in a blank cell.
    locate: Callable[[int, int], Span]  # Takes a row index and a column index.

    def get_text(self, row_index: int, column_index: int) -> str:
        row = self.rows[row_index]
        return normalise_cell(row[column_index]) if column_index < len(row) else ""

    def get_cell(self, row_index: int, column_index: int) -> LocatedString:
        return LocatedString(
            self.get_text(row_index, column_index), self.locate(row_index, column_index)
        )

    def transpose(self) -> "Grid":
        """Swap rows and columns. Single-cell rows are titles, and are dropped."""
        row_indices = [index for index, row in enumerate(self.rows) if len(row) > 1]
        columns = list(zip_longest(*(self.rows[index] for index in row_indices), fillvalue=""))
        column_indices = [index for index, column in enumerate(columns) if any(column)]
        return Grid(
            [_strip_cells(columns[index]) for index in column_indices],
            lambda row, column: self.locate(row_indices[column], column_indices[row]),
        )


def read_csv_grid(source: Source, delimiter: str) -> Grid:
    rows: list[list[str]] = []
    spans = []
    for cells, span in read_rows(source, delimiter):
        if stripped_cells := _strip_cells(cells):
            limits.SHEET_COLUMNS.check(len(stripped_cells), span)
            limits.BESTIARY_ROWS.check(len(rows), span)
            rows.append(stripped_cells)
            spans.append(span)

    def locate(row_index: int, column_index: int) -> Span:
        row_span = span = spans[row_index]
        offset, end = row_span.start, row_span.start + len(source.get_line(row_span.line))
        for cell in rows[row_index][: column_index + 1]:
            # A cell with an escaped quote or a line break is not found.
            start = source.text.find(cell, offset, end)
            span = Span(source, start, start + len(cell)) if start >= 0 else row_span
            offset = min(span.end + 1, end) if start >= 0 else offset
        return span if column_index < len(rows[row_index]) else row_span

    return Grid(rows, locate)


def read_json_grid(source: Source) -> Grid | None:
    """Return an array of JSON objects as a grid whose header is the union of their keys, or None
    if `source` holds anything else.
    """
    decoder = json.JSONDecoder(parse_int=_Numeral, parse_float=_Numeral, parse_constant=_Numeral)
    try:
        records = decoder.decode(source.text)
    except (json.JSONDecodeError, RecursionError) as error:
        if not source.name.lower().endswith(".json"):
            return None
        offset = getattr(error, "pos", 0)
        message = f"this is not valid JSON: {getattr(error, 'msg', 'it is nested too deeply')}"
        raise InputError("bad-json", message, Span(source, offset, offset + 1)) from None
    if not records or not isinstance(records, list) or not all(map(_is_record, records)):
        return None
    header = list({key: None for record in records for key in record})
    limits.SHEET_COLUMNS.check(len(header), source.get_line_start_span(0))
    limits.BESTIARY_ROWS.check(len(records), source.get_line_start_span(0))
    starts, offset = [], 0
    for _ in records:
        punctuation = _JSON_PUNCTUATION.match(source.text, offset)
        starts.append(punctuation.end() if punctuation else offset)
        offset = decoder.raw_decode(source.text, starts[-1])[1]
    starts.append(offset)

    def locate(row_index: int, column_index: int) -> Span:
        record_index = max(row_index - 1, 0)
        start, end = starts[record_index : record_index + 2]
        key = json.dumps(header[column_index], ensure_ascii=False)
        key_start = source.text.find(key, start, end)
        if key_start < 0:
            return Span(source, start, start + 1)
        return Span(source, key_start, key_start + len(key))

    body = (_strip_cells([_format_cell(record.get(key)) for key in header]) for record in records)
    return Grid([header, *(row or [""] for row in body)], locate)


def _is_record(item: object) -> bool:
    """Return whether `item` is a row with a name field, as opposed to `{ROW_NAME: CELLS}`."""
    return isinstance(item, dict) and len(item) > 1


def _format_cell(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else _format_json(value)


def _format_json(value: object, depth: int = 0) -> str:
    limits.YAML_DEPTH.check(depth)
    if isinstance(value, list):
        return f"[{', '.join(_format_json(item, depth + 1) for item in value)}]"
    if isinstance(value, dict):
        fields = (f"{key}: {_format_json(item, depth + 1)}" for key, item in value.items())
        return f"{{{', '.join(fields)}}}"
    return value if isinstance(value, _Numeral) else json.dumps(value, ensure_ascii=False)


def _strip_cells(cells: Sequence[str]) -> list[str]:
    stripped_cells = [cell.strip() for cell in cells]
    while stripped_cells and not stripped_cells[-1]:
        stripped_cells.pop()
    return stripped_cells
