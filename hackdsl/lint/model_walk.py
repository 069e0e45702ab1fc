"""Select the definitions and source files that checks report on."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from hackdsl.diagnostics import Source, Span
from hackdsl.model.definitions import Document, Rules

# Returns whether a check should report diagnostics in a source file.
SourceFilter: TypeAlias = Callable[[Source], bool]


def make_root_source_filter(document: Document) -> SourceFilter:
    """Return a filter that accepts the source of `document`, but no file that it extends."""
    return lambda source: source is document.source


def iter_name_table_spans(rules: Rules) -> Iterator[Span]:
    """Yield the span of each table whose rows are seats, or the options of an input or var."""
    options = {definition.options for definition in rules.inputs.values()}
    options |= {definition.options for definition in rules.vars.values()}
    seat_tables = {seat.table for seat in rules.seats.values()}
    for name, table in rules.tables.items():
        if name in seat_tables or tuple(row.key.text for row in table.rows) in options:
            yield table.span
