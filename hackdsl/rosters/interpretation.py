"""Convert the cells that a user wrote to the expressions that they denote."""

import re
from collections.abc import Iterable
from functools import cache

from hackdsl import limits
from hackdsl.diagnostics import Diagnostic, Report, format_list, quote_text
from hackdsl.model.definitions import LocatedString
from hackdsl.rosters.column_ranges import describe_range, is_outside_range, uses_aliases
from hackdsl.rosters.input_tables import InputTable
from hackdsl.rosters.number_cells import DICE_PATTERN, AmbiguousCellError, interpret_number_cell
from hackdsl.rosters.roster import Roster, RowRecord, normalise_cell
from hackdsl.syntax.locale_numbers import has_ambiguous_separator
from hackdsl.syntax.scalars import parse_number


class CellInterpreter:
    """Interprets the cells of one roster. `report` receives errors, and notes on what was unused.

    A cell with an error keeps its text, so that it has the same error when the roster editor
    submits it as JSON. There a dot marks decimals, so an ambiguous `1.200` becomes `1,200`.
    """

    def __init__(self, roster: Roster, report: Report) -> None:
        self._roster = roster
        self._report = report
        self._noted_columns: set[str] = set()
        # A bestiary repeats most of its cells.
        self._interpret_cached = cache(self._interpret_text)

    def interpret_table(self, table: InputTable, records: Iterable[RowRecord]) -> list[RowRecord]:
        """Interpret `records`, which come from `table`."""
        self.note_unused_headers(table)
        return [self.interpret_record(record, table.decimal_separator) for record in records]

    def note_unused_headers(self, table: InputTable) -> None:
        if table.unused_headers:
            message = (
                f"{quote_text(self._roster.name)} does not use the "
                f"column{'s' * (len(table.unused_headers) > 1)} "
                f"{format_list(map(quote_text, table.unused_headers), 'and')}"
            )
            self._report.add(Diagnostic("partly-read", message, severity="note"))
        for header, text in table.mismatched_cells.items():
            column = self._roster.match_column(header) or header
            if column not in table.columns:
                message = (
                    f"the column {quote_text(header)} holds {quote_text(text)}, not "
                    f"{describe_range(self._roster, column)}, so {quote_text(column)} is "
                    f"{self._roster.fallback_texts[column]} in each row of "
                    f"{quote_text(self._roster.name)}"
                )
                self._report.add(Diagnostic("partly-read", message, severity="note"))

    def interpret_record(self, record: RowRecord, decimal_separator: str | None = ".") -> RowRecord:
        cells, has_aliases = dict(record.cells), uses_aliases(self._roster, record.cells)
        for header, (raw_text, span) in record.cells.items():
            column, text = self._roster.match_column(header), normalise_cell(raw_text)
            if column is None or not text or text in self._roster.default_cell_nodes[column]:
                continue
            limits.ROSTER_CELL.check(len(text), span)
            try:
                text = self._interpret_cached(column, text, decimal_separator, has_aliases)
            except AmbiguousCellError as error:
                problem, hint = error.args
                location = self._roster.describe_location(record.name.text, column)
                message = f"in {location}: {quote_text(text)} {problem}"
                self._report.add_error("bad-roster", span, message, hint)
                if decimal_separator is None and has_ambiguous_separator(text, "."):
                    text = text.replace(".", ",")
            cells[header] = LocatedString(text, span)
        return record._replace(cells=cells)

    def _interpret_text(
        self, column: str, text: str, decimal_separator: str | None, has_aliases: bool
    ) -> str:
        kind, default_texts = (
            self._roster.column_kinds[column],
            self._roster.default_cell_nodes[column],
        )
        if kind == "list" and "[" not in text and "(" not in text:
            default_items = {item for cell in default_texts for item in re.findall(r"\w+", cell)}
            return f"[{text}]" if "," in text or text in default_items else text
        if kind != "number":
            return text
        if text.lower() in ("-", "–", "—", "n/a") and column not in self._roster.required_columns:
            return ""  # A stat block's mark for an empty cell.
        if is_outside_range(self._roster, column, text, has_aliases):
            problem = f"is not {describe_range(self._roster, column)}"
            hint = "correct it or leave it out, or widen the column's `range` in a variant"
            raise AmbiguousCellError(problem, hint)
        numbers = filter(None, map(parse_number, default_texts))
        expression = interpret_number_cell(
            text,
            decimal_separator,
            prefers_dice=any(map(DICE_PATTERN.search, default_texts)),
            allows_fractions=any(number.denominator > 1 for number in numbers),
        )
        is_shortened = expression != text and re.search(
            r"[^\W\d]{2}|\(", text.replace(expression, "")
        )
        if is_shortened and column not in self._noted_columns:
            self._noted_columns.add(column)
            message = (
                f"in column {quote_text(column)} of {quote_text(self._roster.name)}, "
                f"{quote_text(text)} is read as {quote_text(expression)}"
            )
            self._report.add(Diagnostic("partly-read", message, severity="note"))
        return expression
