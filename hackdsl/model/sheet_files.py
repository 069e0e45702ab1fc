"""Decode the files that hold a roster's rows: CSV, TSV, a workbook or a JSON array."""

import csv
import io
import re
from contextlib import suppress
from datetime import datetime, time

from hackdsl import limits
from hackdsl.diagnostics import InputError, Source

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SPREADSHEET_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)

_JSON_ARRAY_START = re.compile(r"\s*\[")


class Workbook(Source):
    """A workbook. Each visible worksheet is CSV text, with one line per row."""

    def __init__(self, name: str, worksheets: dict[str, Source]) -> None:
        super().__init__(name, "")
        self.worksheets = worksheets


def is_spreadsheet(source: Source) -> bool:
    """Return whether `source` holds only rows, rather than named settings."""
    name = source.name.lower()
    return name.endswith(SPREADSHEET_SUFFIXES) or (
        name.endswith(".json") and bool(_JSON_ARRAY_START.match(source.text))
    )


def decode_sheet_text(name: str, data: bytes) -> str:
    """Decode `data` as UTF-8, UTF-16 or Windows-1252, which spreadsheet programs save."""
    from ftfy import guess_bytes

    try:
        return guess_bytes(data)[0]
    except UnicodeDecodeError as error:
        message, span = (
            f"this file is not valid {error.encoding} text",
            Source(name, "").get_full_span(),
        )
        raise InputError("unreadable", message, span, "save it again as CSV UTF-8") from None


def read_workbook(name: str, data: bytes) -> Workbook:
    from zipfile import BadZipFile, ZipFile

    span, hint = Source(name, "").get_full_span(), "save the sheet as CSV, and use that file"
    try:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum
    except ImportError:
        message = "reading a workbook needs the library python-calamine, which this build lacks"
        raise InputError("unreadable", message, span, hint) from None
    with suppress(BadZipFile), ZipFile(io.BytesIO(data)) as archive:  # An `.xls` is not a ZIP file.
        limits.WORKBOOK_BYTES.check(sum(member.file_size for member in archive.infolist()), span)
    worksheets = {}
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for metadata in workbook.sheets_metadata:
            if metadata.visible != SheetVisibleEnum.Visible:
                continue
            sheet = workbook.get_sheet_by_name(metadata.name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            limits.BESTIARY_ROWS.check(last_row, span)
            limits.SHEET_COLUMNS.check(last_column + 1, span)
            text = io.StringIO()
            csv.writer(text, lineterminator="\n").writerows(
                map(_format_cell, row)
                for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
            )
            worksheets[metadata.name] = Source(f"{name}[{metadata.name}]", text.getvalue())
    except CalamineError as error:
        raise InputError(
            "unreadable", f"this workbook cannot be read: {error}", span, hint
        ) from None
    return Workbook(name, worksheets)


def _format_cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.15g}"  # The precision that a spreadsheet displays.
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    # An error cell, such as `#DIV/0!`, has its text in `value`.
    return " ".join(str(getattr(value, "value", value)).split())
