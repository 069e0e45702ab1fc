"""Parse the value of a roster setting, which is a sheet or YAML, to a table of rows."""

from collections.abc import Iterator

from hackdsl.diagnostics import InputError, Report, Span, quote_text
from hackdsl.model.definitions import VALUE, LocatedString
from hackdsl.model.desugar import format_flow_value
from hackdsl.model.files import make_source
from hackdsl.model.reading import to_located_string
from hackdsl.model.settings_file import StructuredString
from hackdsl.model.sheet_files import is_spreadsheet
from hackdsl.rosters.input_tables import InputRow, InputTable
from hackdsl.rosters.roster import Roster, RowRecord, get_cell_nodes, normalise_cell
from hackdsl.rosters.sheets import (
    find_count_column,
    find_name_column,
    is_name_header,
    is_structured_text,
    read_sheet,
)
from hackdsl.syntax import nodes
from hackdsl.syntax.yaml_reader import read_yaml


def parse_input_table(roster: Roster, value: LocatedString) -> InputTable:
    if isinstance(value, StructuredString):
        return _build_yaml_table(roster, value.node, value.span)
    source = value.span.source
    if not is_spreadsheet(source):
        source = make_source(f"<{roster.name}>", value.text)
        if "\n" not in source.text and not is_structured_text(source):
            hint = (
                f"give them in a file, as in `--with {roster.name}.csv`, "
                f'or choose them by name, as in `--pick {roster.name}="..."`'
            )
            message = f"{quote_text(roster.name)} needs rows, not {quote_text(value.text)}"
            raise InputError("bad-roster", message, value.span, hint)
    if table := read_sheet(roster, source):
        return table
    report = Report()
    root = read_yaml(source, report)
    if root is None or report.errors:
        raise InputError.from_diagnostics(report.errors)
    return _build_yaml_table(roster, root, value.span)


def _build_yaml_table(roster: Roster, root: nodes.Node, span: Span) -> InputTable:
    records = list(_parse_yaml_records(roster, root))
    headers = list({header: None for record in records for header in record.cells})
    count_index = find_count_column(roster, headers)
    count_header = None if count_index is None else headers[count_index]

    def build_row(record: RowRecord) -> InputRow:
        count_cell = record.cells.get(count_header) if count_header else None
        return InputRow(normalise_cell(record.name.text), lambda: (record, count_cell))

    unused_headers = [
        header
        for header in headers
        if header not in (count_header, VALUE)
        and not (roster.match_column(header) or is_name_header(roster, header))
    ]
    # Each YAML row has its own keys, so `Roster.validate_rows` reports missing cells by row.
    return InputTable(
        list(map(build_row, records)), span, list(roster.column_kinds), unused_headers
    )


def _parse_yaml_records(roster: Roster, root: nodes.Node) -> Iterator[RowRecord]:
    """Yield the rows of a mapping by row name, a list of names, or a list of rows with a name
    column.
    """
    if isinstance(root, nodes.Mapping):
        for key, value, _ in root.entries.values():
            yield RowRecord(to_located_string(key), _parse_cells(value))
    for item in root.items if isinstance(root, nodes.Sequence) else ():
        cells = _parse_cells(item)
        if not isinstance(item, nodes.Mapping):
            yield RowRecord(cells[VALUE], {VALUE: LocatedString("", item.span)})
        elif len(cells) == 1:
            yield from _parse_yaml_records(roster, item)
        else:
            headers = list(cells)
            name_index = find_name_column(roster, headers, [[cell.text for cell in cells.values()]])
            yield RowRecord(
                LocatedString("", item.span) if name_index is None else cells[headers[name_index]],
                cells,
            )


def _parse_cells(row: nodes.Node) -> dict[str, LocatedString]:
    return {
        column: LocatedString(_get_cell_text(node), node.span)
        for column, node in get_cell_nodes(row).items()
    }


def _get_cell_text(node: nodes.Node) -> str:
    if isinstance(node, nodes.Scalar) and node.style == "split":
        return node.span.text
    return "" if isinstance(node, nodes.Removal) else format_flow_value(node)
