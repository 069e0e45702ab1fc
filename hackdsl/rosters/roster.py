"""A table with user-supplied rows, and the validation of those rows."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from hackdsl import limits
from hackdsl.diagnostics import (
    InputError,
    Report,
    Span,
    format_list,
    is_displayable_line,
    quote_text,
    suggest_spelling,
)
from hackdsl.ir.domains import normalise_name, strip_accents
from hackdsl.model.builders.columns import get_rows_with_defaults
from hackdsl.model.builders.effect_cells import list_effect_columns
from hackdsl.model.builders.picked_rows import select_picked_rows
from hackdsl.model.definitions import VALUE, LocatedString, Table
from hackdsl.model.desugar import format_flow_value
from hackdsl.model.reading import to_located_string
from hackdsl.model.schema_errors import MAX_DETAILED_ERRORS
from hackdsl.syntax import nodes


class RowRecord(NamedTuple):
    """One input row. Its column names are not yet normalised."""

    name: LocatedString
    cells: dict[str, LocatedString]


Rows: TypeAlias = dict[str, RowRecord]


class Roster:
    def __init__(self, name: str, table: Table, table_node: nodes.Node | None) -> None:
        self.name = name
        self.table = table
        rows = get_rows_with_defaults(table_node)
        first_row = rows[0].value
        self.has_columns = isinstance(first_row, nodes.Mapping)
        # The YAML nodes of the default cells, by column and then by text.
        self.default_cell_nodes: dict[str, dict[str, nodes.Node]] = {}
        # The rows that can be picked. They are also the default, unless the table has a `pick`.
        self.written_rows = self._read_rows(rows)
        picked_rows = select_picked_rows(table_node, rows)
        self.default_rows = (
            self.written_rows if picked_rows is rows else self._read_rows(picked_rows)
        )
        declared_kinds = table.gives
        self.column_kinds = {
            column: declared_kinds
            if isinstance(declared_kinds, str)
            else declared_kinds.get(column, "text")
            for column in self.default_cell_nodes
        }
        # The text that replaces an omitted or blank cell.
        self.fallback_texts = dict.fromkeys(list_effect_columns(table), "none") | {
            name: normalise_cell(column.default)
            for name, column in table.columns.items()
            if column.default is not None
        }
        self.required_columns = [
            column for column in self.column_kinds if column not in self.fallback_texts
        ]
        self._header_matches: dict[str, tuple[str, int]] = {}
        for column in self.column_kinds:
            aliases = table.columns[column].aliases if column in table.columns else ()
            # The column's own name is preferred, unless `aliases` gives it another rank.
            for rank, header in enumerate((column, *aliases)):
                self._header_matches[strip_accents(header)] = column, rank

    def _read_rows(self, entries: Iterable[nodes.Entry]) -> Rows:
        """Return `entries` as text, and add their cells to `default_cell_nodes`."""
        rows: Rows = {}
        for key, value, _ in entries:
            rows[key.text] = RowRecord(to_located_string(key), {})
            for column, node in get_cell_nodes(value).items():
                text = normalise_cell(format_flow_value(node))
                self.default_cell_nodes.setdefault(column, {})[text] = node
                rows[key.text].cells[column] = LocatedString(text, node.span)
        return rows

    def describe_location(self, row: str, column: str | None = None) -> str:
        column_suffix = f", column {quote_text(column)}" if column and self.has_columns else ""
        return f"row {quote_text(row)}{column_suffix} of {quote_text(self.name)}"

    def match_column(self, header: str) -> str | None:
        match = self.match_header(header)
        return match[0] if match else None

    def match_header(self, header: str) -> tuple[str, int] | None:
        """Return the column that `header` names, and its rank among that column's headers."""
        if len(header) > limits.ROSTER_NAME.maximum:
            return None
        key = strip_accents(normalise_cell(header))
        if match := self._header_matches.get(key):
            return (header if header in self.column_kinds else match[0]), match[1]
        return self._header_matches.get(strip_accents(normalise_cell(header).rstrip(":.*")))

    def validate_rows(self, records: Iterable[RowRecord], span: Span) -> Rows:
        """Return the rows with only the table's columns. Raise `InputError` with all the errors."""
        report, records = Report(), list(records)
        if not records:
            hint = f"give each a name and its {format_list(self.required_columns, 'and')}"
            raise InputError(
                "bad-roster", f"there are no rows for {quote_text(self.name)}", span, hint
            )
        limits.ROSTER_ROWS.check(len(records), records[-1].name.span)
        rows: Rows = {}
        row_numbers: dict[str, int] = {}
        for row_number, ((raw_name, name_span), cells) in enumerate(records, 1):
            name = normalise_cell(raw_name)
            limits.ROSTER_NAME.check(len(name), name_span)
            if not name or not is_displayable_line(name):
                problem = "an invisible character in its name" if name else "no name"
                message = f"row {row_number} of {quote_text(self.name)} has {problem}"
                report.add_error("bad-roster", name_span, message, "type a name for it")
            elif (
                first_row_number := row_numbers.setdefault(normalise_name(name), row_number)
            ) != row_number:
                message = (
                    f"rows {first_row_number} and {row_number} of {quote_text(self.name)} "
                    f"are both {quote_text(name)}"
                )
                hint = f"give each its own name, such as {quote_text(f'{name} 2')}"
                report.add_error("bad-roster", name_span, message, hint)
            else:
                rows[name] = self._validate_row(LocatedString(name, name_span), cells, report)
        if report.errors:
            raise InputError.from_diagnostics(report.errors[:MAX_DETAILED_ERRORS])
        return rows

    def _validate_row(
        self, name: LocatedString, raw_cells: dict[str, LocatedString], report: Report
    ) -> RowRecord:
        cells: dict[str, LocatedString] = {}
        for header, (text, span) in raw_cells.items():
            column = self.match_column(header)
            if column in cells:
                message = f"{self.describe_location(name.text, column)} is written twice"
                report.add_error("bad-roster", span, message, "remove one")
            elif column:
                limits.ROSTER_CELL.check(len(text), span)
                cells[column] = LocatedString(normalise_cell(text), span)
                if not is_displayable_line(cells[column].text):
                    message = (
                        f"{self.describe_location(name.text, column)} "
                        "has an invisible character in it"
                    )
                    report.add_error("bad-roster", span, message, "type it again")
        for column, kind in self.column_kinds.items():
            cell = cells.get(column)
            if column in self.fallback_texts and not (cell and cell.text):
                cells[column] = LocatedString(self.fallback_texts[column], name.span)
            elif kind == "list" and cell and not cell.text:
                cells[column] = cell._replace(text="[]")
        missing_columns = [
            column
            for column, kind in self.column_kinds.items()
            if column not in cells or (kind != "text" and not cells[column].text)
        ]
        if missing_columns:
            span = cells[missing_columns[0]].span if missing_columns[0] in cells else name.span
            message = (
                f"{self.describe_location(name.text)} has no "
                f"{format_list(map(quote_text, missing_columns))}"
            )
            report.add_error(
                "bad-roster",
                span,
                message,
                self.build_missing_columns_hint(missing_columns, raw_cells),
            )
        return RowRecord(
            name, {column: cells[column] for column in self.column_kinds if column in cells}
        )

    def build_missing_columns_hint(self, missing_columns: list[str], headers: Iterable[str]) -> str:
        return (
            self.find_misspelt_header(missing_columns, headers)
            or f"each row needs {format_list(self.required_columns, 'and')}"
        )

    def find_misspelt_header(
        self, missing_columns: list[str], headers: Iterable[str]
    ) -> str | None:
        """Return a hint for the first of `headers` that resembles one of `missing_columns`."""
        unknown_headers = [header for header in headers if not self.match_column(header)]
        for header in unknown_headers[:MAX_DETAILED_ERRORS]:
            if suggestion := suggest_spelling(header, missing_columns):
                return f"there is {quote_text(header)}: {suggestion}"
        return None


def get_cell_nodes(row: nodes.Node) -> dict[str, nodes.Node]:
    if isinstance(row, nodes.Mapping):
        return {column: entry.value for column, entry in row.entries.items()}
    return {VALUE: row}


def normalise_cell(text: str) -> str:
    """Collapse whitespace to single spaces, and apply Unicode NFC normalisation."""
    return unicodedata.normalize("NFC", " ".join(text.split()))
