"""Build a table's `columns`: the aliases, default cell and range of each column."""

from hackdsl.diagnostics import quote_text
from hackdsl.model.builders.bounds import parse_bounds
from hackdsl.model.definitions import Column
from hackdsl.model.desugar import format_flow_value
from hackdsl.model.reading import Fields
from hackdsl.model.schema_errors import suggest_name
from hackdsl.syntax import nodes


def get_rows_with_defaults(table: nodes.Node | None) -> list[nodes.Entry]:
    """Return the rows of `table`, with each omitted cell replaced by its column's `default`."""
    defaults = {
        key.text: nodes.Entry(key, default)
        for key, column, _ in nodes.get_entries(nodes.find_node(table, "columns"))
        if (default := nodes.find_node(column, "default"))
    }

    def fill_row(row: nodes.Entry) -> nodes.Entry:
        if not defaults or not isinstance(row.value, nodes.Mapping):
            return row
        cells = row.value.entries
        omitted_cells = {name: entry for name, entry in defaults.items() if name not in cells}
        return row._replace(value=nodes.Mapping(row.value.span, cells | omitted_cells))

    return [fill_row(row) for row in nodes.get_entries(nodes.find_node(table, "rows"))]


def build_columns(fields: Fields, rows: list[nodes.Entry]) -> dict[str, Column]:
    names = {cell.key.text: None for row in rows for cell in nodes.get_entries(row.value)}
    column_by_header = {name.casefold(): name for name in names}
    columns = {}
    for entry in fields.read_entries("columns"):
        name, column_fields = entry.key.text, fields.reader.get_fields(entry)
        if rows and name not in names:
            message = f"no row has a column {quote_text(name)}"
            hint = suggest_name(name, names, fields.report) or "add it to each row"
            fields.report.add_error("unknown-name", entry.key.span, message, hint)
        aliases = column_fields.read_strings("aliases")
        for alias, span in aliases:
            if (owner := column_by_header.setdefault(alias.casefold(), name)) != name:
                message = f"{quote_text(alias)} already names the column {quote_text(owner)}"
                fields.report.add_error("duplicate-name", span, message, "remove this alias")
        default, range_text = column_fields.get("default"), column_fields.read_string("range")
        columns[name] = Column(
            tuple(alias.text for alias in aliases),
            format_flow_value(default) if default else None,
            parse_bounds(range_text, fields.report) if range_text else None,
        )
    return columns
