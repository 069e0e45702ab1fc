"""Build vars."""

import re

from hackdsl.model.definitions import GM, LocatedString, Var
from hackdsl.model.reading import Fields
from hackdsl.syntax.nodes import Mapping, Node, Scalar, Sequence, get_scalars
from hackdsl.syntax.scalars import parse_boolean
from hackdsl.syntax.tree import Expr, Invalid
from hackdsl.syntax.yaml_errors import deduplicate_names


def read_options(fields: Fields, tables: Node | None) -> tuple[str, ...] | None:
    node = fields.get("options")
    if isinstance(node, Sequence) and node.items:
        fields.reader.budget.charge_work(len(node.items))
        return tuple(deduplicate_names(get_scalars(node), fields.report)) or None
    name = fields.read_string("options")
    if name is None:
        return None
    table_entries = tables.entries if isinstance(tables, Mapping) else {}
    if name.text not in table_entries:
        fields.report_unknown_table(
            name, table_entries, "write a list in square brackets: `[a, b]`"
        )
        return None
    table = fields.reader.get_fields(table_entries[name.text])
    return fields.reader.get_or_build(
        ("keys", table.get("rows")),
        lambda: tuple(row.key.text for row in table.read_entries("rows")) or None,
    )


def build_var(fields: Fields, tables: Node | None) -> Var:
    fields.require("start", "add `start:` with its first value")
    return build_optional_var(fields, tables, Invalid(fields.span))


def build_optional_var(fields: Fields, tables: Node | None, default_start: Expr) -> Var:
    """Build a var whose `start` may be omitted."""
    carry, each = fields.read_string("carry"), fields.get("each")
    reveal_match = re.fullmatch(r"reveal\(\s*(\w+)\s*\)", carry.text) if carry else None
    carry = carry._replace(text=reveal_match[1]) if carry and reveal_match else carry
    if carry and (is_carried := parse_boolean(carry.text)) is not None:
        carry = carry._replace(text=fields.name if is_carried else "none")
    hint = "write `seat`, or a name and a list as in `who in party`"
    is_per_seat = isinstance(each, Scalar) and each.text.lower() == "seat"
    item_binding = None if is_per_seat else fields.read_binding("each", hint)
    return Var(
        fields.span,
        start=fields.read_expression("start") or default_start,
        each_seat=each is not None and item_binding is None,
        seen_by=_read_viewers(fields),
        carry=carry if carry and carry.text != "none" else None,
        range=fields.read_expression("range"),
        options=read_options(fields, tables),
        each=item_binding,
        title=fields.read_text("title"),
        show=fields.value("show", default=True),
        reveals_carry=reveal_match is not None,
    )


def _read_viewers(fields: Fields) -> tuple[LocatedString, ...] | None:
    node = fields.get("secret")
    if node is None:
        return None
    if not isinstance(node, Sequence):
        secret_text = fields.read_string("secret")
        if secret_text and (is_secret := parse_boolean(secret_text.text)) is not None:
            return () if is_secret else None
    return tuple(seat for seat in fields.read_strings("secret") if seat.text != GM)
