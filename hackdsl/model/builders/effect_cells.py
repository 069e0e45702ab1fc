"""Read the table cells that give effects, such as `shield, trip 12`."""

import re
from collections.abc import Collection, Iterator

from hackdsl import limits
from hackdsl.diagnostics import Report, Span, quote_text
from hackdsl.model.definitions import VALUE, Row, Table
from hackdsl.model.schema_errors import suggest_name
from hackdsl.model.variants.inheriting import INHERITED, Override
from hackdsl.syntax import nodes, tree
from hackdsl.syntax.positions import make_locator

EFFECTS_KIND = "effects"

_ITEM = re.compile(r"""[^\s,;+\[\]"'](?:[^,;+\[\]"']*[^\s,;+\[\]"'])?""")
_NAME_AND_START = re.compile(r"([^\W\d]\w*(?:[ -][^\W\d]\w*)*)(?: +([0-9]{1,10}))?")


def read_effects_cell(node: nodes.Node, report: Report) -> tree.Expr:
    """Return a record of starts by written name. `resolve_effect_cells` replaces it with a list."""
    if isinstance(node, nodes.Mapping) and node.entries:
        message, hint = "this cell must list effects", "write it as `shield, trip 12`"
        report.add_error("wrong-shape", node.span, message, hint)
    # Exports print the cell's source text, which must not include its quotes.
    source, start, end = node.span
    is_quoted = node.span.text.startswith(("'", '"'))
    span = Span(source, start + is_quoted, end - is_quoted)
    return tree.RecordOf(span, dict(_iter_starts(node, report)))


def _iter_starts(node: nodes.Node | None, report: Report) -> Iterator[tuple[str, tree.Expr]]:
    for scalar in nodes.get_scalars(node):
        original = scalar.original if isinstance(scalar, Override) else scalar
        locate = make_locator(original)
        for item in _ITEM.finditer(original.text):
            span, match = locate(*item.span()), _NAME_AND_START.fullmatch(item[0])
            if isinstance(scalar, Override) and item[0] == INHERITED:
                yield from _iter_starts(scalar.replaced, report)
            elif item[0].lower() in ("none", "-"):
                continue
            elif match and (start := int(match[2] or 1)) <= limits.EFFECT_VALUE.maximum:
                yield match[1], tree.Literal(span, start)
            else:
                message = f"{quote_text(item[0])} is not an effect and its start"
                hint = "write a name and, unless it is 1, a whole number: `shield, trip 12`"
                report.add_error("bad-value", span, message, hint)


def list_effect_columns(table: Table) -> list[str]:
    if not isinstance(table.gives, str):
        return [column for column, kind in table.gives.items() if kind == EFFECTS_KIND]
    return [VALUE] if table.gives == EFFECTS_KIND else []


def resolve_effect_cells(
    table: Table, effect_names: Collection[str], report: Report
) -> tuple[Table, dict[str, dict[str, tree.Literal]]]:
    """Return `table` with each effects cell as a list of names, and starts by effect and row."""
    canonical_names = {_normalise_name(name): name for name in effect_names}
    starts: dict[str, dict[str, tree.Literal]] = {}

    def resolve_cell(row: Row, cell: tree.Expr) -> tree.Expr:
        written_starts = cell.fields if isinstance(cell, tree.RecordOf) else {}
        items = []
        for text, start in written_starts.items():
            name = text if text in effect_names else canonical_names.get(_normalise_name(text))
            if name and isinstance(start, tree.Literal):
                starts.setdefault(name, {})[row.key.text] = start
                items.append(tree.Literal(start.span, name))
            else:
                hint = suggest_name(text, effect_names, report) or "define it under `effects`"
                message = f"no effect is called {quote_text(text)}"
                report.add_error("unknown-name", start.span, message, hint)
        return tree.ListOf(cell.span, tuple(items))

    def resolve_row(row: Row) -> Row:
        if isinstance(table.gives, str):
            return row._replace(cell=resolve_cell(row, row.cell))
        if not isinstance(row.cell, tree.RecordOf):
            return row
        cells = {
            column: resolve_cell(row, cell) if column in columns else cell
            for column, cell in row.cell.fields.items()
        }
        return row._replace(cell=tree.RecordOf(row.cell.span, cells))

    columns = list_effect_columns(table)
    return table._replace(rows=tuple(map(resolve_row, table.rows))), starts


def _normalise_name(name: str) -> str:
    return re.sub(r"[ -]", "_", name.casefold())
