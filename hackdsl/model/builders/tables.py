"""Build tables."""

from collections.abc import Mapping

from hackdsl.diagnostics import HackdslError, format_list, quote_text, suggest_spelling
from hackdsl.model.builders.columns import build_columns, get_rows_with_defaults
from hackdsl.model.builders.effect_cells import EFFECTS_KIND, read_effects_cell
from hackdsl.model.builders.picked_rows import select_picked_rows
from hackdsl.model.builders.steps import build_step
from hackdsl.model.definitions import Column, Row, Table
from hackdsl.model.reading import Fields, NodeReader, to_located_string
from hackdsl.model.schema_errors import suggest_name
from hackdsl.syntax import nodes
from hackdsl.syntax.ranges import RANGE_SYNTAX_HINT
from hackdsl.syntax.scalars import parse_number
from hackdsl.syntax.tree import Expr, Invalid, RecordOf, Template

_KIND_ALIASES = {
    "text": ("string", "prose"),
    "number": ("numbers", "integer", "int", "dice"),
    "truth": ("boolean", "bool", "true/false", "yes/no"),
    "option": ("options", "word", "name"),
    "list": ("lists",),
    "value": ("values", "any", "expression", "record"),
    "steps": (),
    EFFECTS_KIND: ("effect",),
}
_KIND_BY_ALIAS = {
    alias: kind for kind, aliases in _KIND_ALIASES.items() for alias in (kind, *aliases)
}
_INVALID_KIND = ""


def build_table(fields: Fields) -> Table:
    fields.require_nonempty(
        "rows", "add `rows:` with a line such as `1-3: Nothing stirs.` for each"
    )
    entries = get_rows_with_defaults(fields.node)
    fields.reader.budget.charge_work(len(entries) * (1 + len(list(fields.read_entries("columns")))))
    columns = build_columns(fields, entries)
    gives = _read_gives(fields, entries, columns)
    entries = _apply_pick(fields, entries)
    is_numbered = _is_numbered(fields, entries)
    rows = [
        _build_row(fields.reader, entry if is_numbered else entry._replace(ranges=()), gives)
        for entry in entries
    ]
    ask = fields.read_text("ask")
    if ask is not None and gives == "steps":
        message = "a table that gives steps cannot `ask` for its rows"
        span = fields.entries["ask"].key.span
        fields.report.add_error("bad-value", span, message, "change its steps in a variant instead")
    return Table(
        fields.span,
        title=fields.read_text("title"),
        roll=fields.read_expression("roll"),
        gives=(gives or "value")
        if isinstance(gives, str)
        else {column: kind or "value" for column, kind in gives.items()},
        rows=tuple(row for row in rows if row.ranges or not is_numbered),
        ask=ask,
        columns=columns,
        secret=fields.value("secret"),
        carries_rows=fields.value("carry", default=True),
    )


def _apply_pick(fields: Fields, rows: list[nodes.Entry]) -> list[nodes.Entry]:
    try:
        return select_picked_rows(fields.node, rows)
    except HackdslError as error:
        fields.report.add(error.diagnostics[0])
        return rows


def _build_row(reader: NodeReader, entry: nodes.Entry, gives: str | Mapping[str, str]) -> Row:
    key, cell, ranges = entry
    if gives != "steps":
        return Row(to_located_string(key), ranges, _read_cell(reader, cell, gives))
    if isinstance(cell, nodes.Scalar):
        # A row inherited from a base in which the table did not give steps.
        cell = nodes.Mapping(cell.span, {"say": nodes.Entry(key, cell)})
    step = build_step(reader.get_fields(entry._replace(value=cell)))
    is_literal_text = step.say and all(isinstance(part, str) for part in step.say.parts)
    return Row(
        to_located_string(key),
        ranges,
        (is_literal_text and step.say) or Template(cell.span, ()),
        step,
    )


def _is_numbered(fields: Fields, rows: list[nodes.Entry]) -> bool:
    """Return whether `rows` are keyed by ranges.

    Single numbers among names count as names, as on playing cards, unless the table has a `roll`.
    """
    numbered_rows = [row for row in rows if row.ranges]
    named_keys = [row.key for row in rows if not row.ranges]
    if not numbered_rows or not named_keys:
        return bool(numbered_rows)
    if "roll" not in fields.entries and all(row.key.text.isdigit() for row in numbered_rows):
        return False
    for key in named_keys:
        message = (
            f"{quote_text(key.text)} is not a range, and the row "
            f"{quote_text(numbered_rows[0].key.text)} is"
        )
        hint = f"{RANGE_SYNTAX_HINT}; or give every row a name"
        fields.report.add_error("bad-range", key.span, message, hint)
    return True


def _read_gives(
    fields: Fields, rows: list[nodes.Entry], declared_columns: Mapping[str, Column]
) -> str | dict[str, str]:
    node = fields.get("gives")
    if node is None:
        return "text"
    if not isinstance(node, nodes.Mapping) or not node.entries:
        return _read_kind(fields.reader, node)
    cells = [row.value for row in rows if isinstance(row.value, nodes.Mapping)]
    columns = {name: None for cell in cells for name in cell.entries}
    for name, column in node.entries.items():
        if rows and name not in columns:
            message = f"no row has a column {quote_text(name)}"
            fields.report.add_error(
                "unknown-name", column.key.span, message, suggest_name(name, columns, fields.report)
            )
    kinds = {name: _read_kind(fields.reader, column.value) for name, column in node.entries.items()}
    for name in [name for name, kind in kinds.items() if kind == "steps"]:
        hint = "write `gives: steps`, and make each whole row a step"
        span = node.entries[name].value.span
        fields.report.add_error("bad-value", span, "a column cannot give steps", hint)
        kinds[name] = _INVALID_KIND
    # A variant's `gives` cannot list a column that its base gained later.
    for name, (_, default, _) in declared_columns.items():
        if default and parse_number(default) is not None:
            kinds.setdefault(name, "number")
    return {name: kind for name, kind in kinds.items() if kind != "text" and name in columns}


def _read_kind(reader: NodeReader, node: nodes.Node) -> str:
    scalar = reader.read_scalar(node)
    kind = scalar and _KIND_BY_ALIAS.get(scalar.text.lower())
    if scalar and not kind:
        hint = suggest_spelling(scalar.text, _KIND_ALIASES) or f"write {format_list(_KIND_ALIASES)}"
        reader.report.add_error(
            "bad-value", scalar.span, f"a table cannot give {quote_text(scalar.text)}", hint
        )
    return kind if isinstance(kind, str) else _INVALID_KIND


def _read_cell(reader: NodeReader, node: nodes.Node, gives: str | Mapping[str, str]) -> Expr:
    if not isinstance(node, nodes.Mapping) or not node.entries or gives == EFFECTS_KIND:
        return _read_cell_value(reader, node, gives if isinstance(gives, str) else "text")
    kinds = dict.fromkeys(node.entries, gives) if isinstance(gives, str) else gives
    columns = {
        name: _read_cell_value(reader, column.value, kinds.get(name, "text"))
        for name, column in node.entries.items()
    }
    return RecordOf(node.span, columns)


def _read_cell_value(reader: NodeReader, node: nodes.Node, kind: str) -> Expr:
    if kind == _INVALID_KIND:
        return Invalid(node.span)
    if kind == EFFECTS_KIND:
        return read_effects_cell(node, reader.report)
    if kind != "text":
        return reader.read_expression(node)
    if isinstance(node, nodes.Sequence) or (isinstance(node, nodes.Mapping) and node.entries):
        hint = "give the table a `gives`, such as `list` or `value`"
        reader.report.add_error("wrong-shape", node.span, "this cell must be text", hint)
        return Invalid(node.span)
    return reader.read_template(node)
