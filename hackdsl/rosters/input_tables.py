"""The rows of one input, whatever its format, before their cells are interpreted."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from hackdsl import limits
from hackdsl.diagnostics import InputError, Span, format_list, quote_text
from hackdsl.model.definitions import LocatedString
from hackdsl.model.picks import number_copies
from hackdsl.rosters.roster import Roster, RowRecord


class InputRow(NamedTuple):
    name: str
    # Returns the record, by column, and its count cell if any. Raises `InputError`.
    load: Callable[[], tuple[RowRecord, LocatedString | None]]


class InputTable(NamedTuple):
    rows: Sequence[InputRow]
    span: Span
    columns: Sequence[str]  # The roster's columns that it supplies.
    unused_headers: Sequence[str] = ()
    has_names: bool = True
    # What `1,200` and `1.200` mean here, or None if the input does not show it.
    decimal_separator: str | None = "."
    # A sample cell of each unused header that names a column, but does not fit its `range`.
    mismatched_cells: Mapping[str, str] = {}


def find_missing_columns(roster: Roster, table: InputTable) -> list[str]:
    return [column for column in roster.required_columns if column not in table.columns]


def require_complete_table(roster: Roster, table: InputTable) -> None:
    """Raise `InputError` unless `table` has row names and every column that has no default."""
    if missing_columns := find_missing_columns(roster, table):
        message = (
            f"the rows for {quote_text(roster.name)} have no column "
            f"{format_list(map(quote_text, missing_columns))}"
        )
        hint = roster.build_missing_columns_hint(missing_columns, table.unused_headers)
        raise InputError("bad-roster", message, table.span, hint)
    if not table.has_names:
        message = f"no column holds the names of the rows of {quote_text(roster.name)}"
        raise InputError("bad-roster", message, table.span, "add one called `name`")


def load_records(roster: Roster, table: InputTable) -> list[RowRecord]:
    """Return every row of `table`, each repeated as its count cell specifies."""
    records: list[RowRecord] = []
    for row in table.rows:
        record, count_cell = row.load()
        count = _parse_count(roster, record, count_cell) if count_cell and count_cell.text else 1
        if len(records) + count > limits.ROSTER_ROWS.maximum:
            error = limits.ROSTER_ROWS.make_error(record.name.span)
            hint = f'choose some of them, as in `--pick {roster.name}="2 {table.rows[0].name}"`'
            raise error.from_diagnostics([error.diagnostics[0]._replace(hint=hint)])
        records += repeat_record(record, count)
    return records


def repeat_record(record: RowRecord, count: int) -> list[RowRecord]:
    """Return `count` copies of `record`, numbered from 1 if there are several."""
    name, span = record.name
    return [record._replace(name=LocatedString(text, span)) for text in number_copies(name, count)]


def _parse_count(roster: Roster, record: RowRecord, cell: LocatedString) -> int:
    digits = cell.text.strip("xX× ").removesuffix(".0")
    if not (digits.isdecimal() and len(digits) < 10):
        message = (
            f"in {roster.describe_location(record.name.text)}: "
            f"the count {quote_text(cell.text)} is not a whole number"
        )
        raise InputError("bad-roster", message, cell.span, "write how many there are, such as `3`")
    return int(digits)
