"""Parse CSV or TSV text into rows with source spans."""

import csv
import io
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from hackdsl.diagnostics import InputError, Source, Span

_DELIMITERS = "\t,;|"
_SAMPLE_LENGTH = 100_000
_SAMPLE_ROW_COUNT = 200
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*?\n')


class CsvRow(NamedTuple):
    cells: list[str]
    span: Span  # The row's first character.


def get_declared_delimiter(source: Source) -> str | None:
    """Return the delimiter declared by a first line such as `sep=;`, if any."""
    match = _EXCEL_HINT.match(source.text)
    return match[1] if match else None


def detect_delimiter(
    source: Source, count_evidence: Callable[[list[list[str]]], int], default_delimiter: str
) -> str:
    """Return the declared delimiter, or else the one whose leading rows have the most evidence.

    Ties go to the delimiter that splits the most rows, and then to `default_delimiter`.
    """

    def score_delimiter(delimiter: str) -> tuple[int, int]:
        rows = sample_rows(source, delimiter)
        split_count = sum(len(row) > 1 for row in rows)
        # In a list of names, a comma or pipe may be part of the text.
        is_consistent = split_count * 2 > sum(map(any, rows))
        return count_evidence(rows), split_count * is_consistent

    return get_declared_delimiter(source) or max(
        dict.fromkeys(default_delimiter + _DELIMITERS), key=score_delimiter
    )


def sample_rows(source: Source, delimiter: str) -> list[list[str]]:
    """Return the stripped cells of the leading rows, ignoring quoting errors."""
    rows: list[list[str]] = []
    reader = csv.reader(io.StringIO(source.text[:_SAMPLE_LENGTH]), delimiter=delimiter)
    with suppress(csv.Error):
        rows += islice(reader, _SAMPLE_ROW_COUNT)
    return [[cell.strip() for cell in row] for row in rows]


def read_rows(source: Source, delimiter: str, use_quoting: bool = True) -> list[CsvRow]:
    """Return every row except a `sep=` line. Raises InputError."""
    reader = csv.reader(
        io.StringIO(source.text),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if use_quoting else csv.QUOTE_NONE,
    )
    rows, lines_read = [], 0
    try:
        for cells in reader:
            rows.append(CsvRow(cells, source.get_line_start_span(lines_read)))
            lines_read = reader.line_num
    except csv.Error as error:
        # Standard TSV has no quoting, so its quotation marks are literal.
        if delimiter == "\t" and use_quoting:
            return read_rows(source, delimiter, use_quoting=False)
        hint = 'put the whole cell in quotes, and write each quote inside it twice: `"a ""b"" c"`'
        message = f"this row cannot be read: {error}"
        raise InputError("bad-csv", message, source.get_line_start_span(lines_read), hint) from None
    return rows[1:] if get_declared_delimiter(source) else rows
