"""Find rows that no roll or lookup can reach."""

import re
from collections.abc import Iterator

from hackdsl.diagnostics import Diagnostic, Span, quote_text
from hackdsl.ir.abstract_rows import find_matching_rows
from hackdsl.ir.abstract_values import AbstractValue, get_hull, join_all
from hackdsl.ir.terms import TableDef
from hackdsl.lint.context import AnalysedScene, LintContext
from hackdsl.values import format_value


def find_unreachable_rows(context: LintContext) -> Iterator[Diagnostic]:
    diagnostics: dict[Span, Diagnostic] = {}
    reached: set[Span] = set()
    for scene in context.scenes:
        for table, keys in _collect_table_keys(context, scene).items():
            rows = {row for key in set(keys) for row in find_matching_rows(table, key)}
            reached.update(table.rows[row].key.span for row in rows)
            has_local_roll = table.roll is not None and context.is_local(table.roll.span)
            for index, row in enumerate(table.rows):
                if index not in rows and (has_local_roll or context.is_local(row.key.span)):
                    diagnostics.setdefault(row.key.span, _build_diagnostic(table, index, keys))
    return (diagnostic for span, diagnostic in diagnostics.items() if span not in reached)


def _collect_table_keys(
    context: LintContext, scene: AnalysedScene
) -> dict[TableDef, list[AbstractValue]]:
    """Return the possible keys of each table whose uses are all known."""
    facts, tables = scene.facts, scene.plan.tables
    keys = {tables[name]: [key_values] for name, key_values in facts.table_rolls.items()}
    if rosters := scene.rosters:
        # Other roster rows may look up any key, and change any roll that is not a dice literal.
        keys = {
            table: roll_values for table, roll_values in keys.items() if _has_literal_roll(table)
        }
    if facts.lookup_keys is None or rosters:
        texts = [file["text"] for file in context.document.bundle["files"]]
        return {
            table: roll_values
            for table, roll_values in keys.items()
            if not any(f"{table.name}(" in text for text in texts)
        }
    for lookup, key_values in facts.lookup_keys.items():
        # A library cannot know what the files that extend it will look up.
        if scene.plan.rules.states or lookup.table.base_table in keys:
            keys.setdefault(lookup.table.base_table, []).append(key_values)
    return keys


def _has_literal_roll(table: TableDef) -> bool:
    return table.roll is not None and not re.search(r"[^\W\d]{3}", table.roll.span.text)


def _build_diagnostic(table: TableDef, index: int, keys: list[AbstractValue]) -> Diagnostic:
    key = table.rows[index].key
    message = f"the row {quote_text(key.text)} of {quote_text(table.name)} can never come up"
    hint = "nothing looks it up; check its spelling, or take it out"
    if table.rows[index].ranges:
        low, high = get_hull(join_all(keys))[:2]
        source = quote_text(table.roll.span.text) if table.roll else "its key"
        hint = f"{source} never gives that"
        if isinstance(low, int) and isinstance(high, int):
            hint += f"; it runs from {format_value(low)} to {format_value(high)}"
    return Diagnostic("unreachable-row", message, key.span, hint, "warning")
