"""Convert the text of a user-supplied roster cell to a YAML node.

The text is untrusted: a text cell is escaped, and no cell may read a secret.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from hackdsl.diagnostics import (
    InputError,
    Report,
    RulesetError,
    Source,
    Span,
    format_list,
    quote_text,
    suggest_spelling,
)
from hackdsl.ir.domains import match_name
from hackdsl.model.builders.effect_cells import EFFECTS_KIND
from hackdsl.model.definitions import Rules
from hackdsl.rosters.roster import Roster
from hackdsl.syntax.expressions import parse_source
from hackdsl.syntax.nodes import Node, Scalar
from hackdsl.syntax.scalars import parse_boolean
from hackdsl.syntax.tree import Field, Name, walk


class CellSource(Source):
    """The source of one cell, or of a row name if `column` is None, for mapping diagnostics back to
    the input.
    """

    def __init__(self, table: str, row: str, column: str | None, text: str) -> None:
        super().__init__(f"<{'.'.join(filter(None, (table, row, column)))}>", text)
        self.table, self.row, self.column = table, row, column


def build_cell_node(roster: Roster, rules: Rules, row: str, column: str, text: str) -> Node:
    """Return the YAML node for the cell `text`. Raise `InputError` if it is invalid."""
    if roster.column_kinds[column] == EFFECTS_KIND:
        return Scalar(CellSource(roster.name, row, column, text).get_full_span(), text)
    is_none = text.lower() == "none" and roster.column_kinds[column] != "text"
    if default_node := roster.default_cell_nodes[column].get("none" if is_none else text):
        return default_node
    kind = roster.column_kinds[column]
    text = _normalise_dice_notation(text) if kind == "number" else text
    text = _resolve_list_items(rules, text) if kind == "list" else text
    cell_source = CellSource(roster.name, row, column, text)
    if is_none:
        message = (
            "none of the ruleset's own rows has `none` here, so its rules may not allow for it"
        )
        raise InputError("bad-roster", message, cell_source.get_full_span(), "give it a value")
    if kind == "text":
        text = text.replace("{", "{{").replace("}", "}}")
    elif kind == "truth" and (boolean := parse_boolean(text)) is not None:
        text = str(boolean).lower()
    elif kind == "option":
        text = _resolve_option(roster, rules, column, cell_source)
    elif secret := next(_find_secret_reads(parse_source(cell_source, Report()), rules), None):
        message = f"a cell that is given may not use {quote_text(secret)}, as secrets could show"
        raise InputError(
            "leaked-secret", message, cell_source.get_full_span(), "write a number or dice"
        )
    return Scalar(CellSource(roster.name, row, column, text).get_full_span(), text)


def _normalise_dice_notation(text: str) -> str:
    """Translate foreign dice notation that `roll` accepts, such as `1W6`, `1d6[fire]` or an
    export's `[[1d6]]`.
    """
    with suppress(RulesetError):
        if re.search(r"\d[dw][\d%f]|\[\[d\d", text, re.IGNORECASE):
            from hackdsl.syntax.foreign_dice import translate_foreign_dice

            return translate_foreign_dice(text, partial(Span, Source("", text))) or text
    return text


def _resolve_list_items(rules: Rules, text: str) -> str:
    """Return a list such as `Fire; cold` as a literal if each item names a row of a fixed table."""
    items = [item.strip() for item in re.split("[,;]", text.removeprefix("[").removesuffix("]"))]
    if not {*rules.tables, *rules.functions, *rules.vars, *rules.inputs}.isdisjoint(items):
        return text
    for table in rules.tables.values():
        keys = [row.key.text for row in table.rows if not row.ranges] if table.ask is None else []
        matches = [match_name(item, keys) for item in items]
        if all(matches) and (matches != items or "[" not in text):
            return json.dumps(matches, ensure_ascii=False)
    return text


def get_default_options(roster: Roster, column: str) -> tuple[str, ...]:
    return tuple(
        _strip_quotes(text) for text in roster.default_cell_nodes[column] if text != "none"
    )


def _resolve_option(roster: Roster, rules: Rules, column: str, cell_source: Source) -> str:
    """Return the option as a quoted string.

    If all of the column's default options are row keys of another table, it must be one too.
    """
    default_options, option = get_default_options(roster, column), _strip_quotes(cell_source.text)
    keys_by_table = (
        [row.key.text for row in table.rows] for table in rules.tables.values() if table.ask is None
    )
    allowed_options = [
        key
        for table_keys in keys_by_table
        if default_options and set(default_options) <= set(table_keys)
        for key in table_keys
    ]
    matched_option = match_name(option, allowed_options or default_options)
    if allowed_options and matched_option is None:
        hint = (
            suggest_spelling(option, allowed_options)
            or f"choose {format_list(dict.fromkeys(allowed_options))}"
        )
        raise InputError(
            "bad-value", f"{quote_text(option)} is not an option", cell_source.get_full_span(), hint
        )
    return json.dumps(matched_option or option, ensure_ascii=False)


def _strip_quotes(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def _find_secret_reads(expr: object, rules: Rules) -> Iterator[str]:
    """Yield the secrets, and `reveal`, that `expr` references directly or through functions and
    tables.
    """
    worklist, visited = list(_find_referenced_names(expr)), set()
    while worklist:
        if (name := worklist.pop()) in visited:
            continue
        visited.add(name)
        var, table = rules.vars.get(name), rules.tables.get(name)
        if name == "reveal" or (var and var.seen_by is not None) or (table and table.secret):
            yield name
        worklist += _find_referenced_names((rules.functions.get(name), table))


def _find_referenced_names(root: object) -> Iterable[str]:
    tree_nodes = list(walk(root))
    fields = {node.field for node in tree_nodes if isinstance(node, Field)}
    return (node.name for node in tree_nodes if isinstance(node, Name) and node not in fields)
