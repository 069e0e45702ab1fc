"""Apply a roster's `pick`, which selects its default rows from those that are written."""

from collections import Counter

from hackdsl.diagnostics import InputError, quote_text
from hackdsl.model.definitions import PICK, LocatedString
from hackdsl.model.desugar import format_flow_value
from hackdsl.model.picks import number_copies, parse_picks
from hackdsl.syntax import nodes


def select_picked_rows(table: nodes.Node | None, rows: list[nodes.Entry]) -> list[nodes.Entry]:
    """Return the copies of `rows` that the `pick` of `table` names, or `rows` if it has none.

    Raise `InputError` or `LimitError`.
    """
    if (pick := nodes.find_node(table, PICK)) is None:
        return rows
    rows_by_name = {row.key.text: row for row in rows}
    names = {name.casefold(): name for name in rows_by_name}
    value, counts = LocatedString(format_flow_value(pick), pick.span), Counter[str]()
    for name, count in parse_picks("this table", value, list(rows_by_name), names.get):
        counts[name] += count
    picked_rows: dict[str, nodes.Entry] = {}
    for name, count in counts.items():
        key, cells, _ = rows_by_name[name]
        for copy_name in number_copies(name, count):
            if copy_name in picked_rows:
                message = f"this picks two rows called {quote_text(copy_name)}"
                raise InputError("duplicate-name", message, pick.span, "rename one of the rows")
            picked_rows[copy_name] = nodes.Entry(nodes.Scalar(key.span, copy_name), cells)
    if not picked_rows:
        message = "this picks no row"
        raise InputError("bad-value", message, pick.span, "name at least one, or remove `pick`")
    return list(picked_rows.values())
