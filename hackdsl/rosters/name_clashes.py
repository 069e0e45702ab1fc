"""Reject a name that two rosters share, if the rules would treat both rows as one creature."""

from collections.abc import Mapping
from itertools import permutations

from hackdsl.diagnostics import InputError, quote_text
from hackdsl.ir.domains import normalise_name
from hackdsl.model.definitions import Rules
from hackdsl.rosters.roster import Roster, Rows
from hackdsl.syntax.tree import Name, walk


def check_name_clashes(
    rosters: Mapping[str, Roster], overrides: Mapping[str, Rows], rules: Rules
) -> None:
    for other, roster in permutations(rosters.values(), 2):
        other_rows = overrides.get(other.name, other.default_rows)
        other_names = {normalise_name(name): name for name in other_rows}
        for name, record in overrides.get(roster.name, {}).items():
            other_name = other_names.get(normalise_name(name))
            if other_name and _share_namespace(roster, other, rules):
                other_span = other_rows[other_name].name.span
                position = f" ({other_span.source.name}:{other_span.line})"
                is_from_file = other.name in overrides and other_span.source.name[:1] != "<"
                message = (
                    f"{roster.describe_location(name)} has the same name as "
                    f"{other.describe_location(other_name)}{position * is_from_file}"
                )
                hint = f"give each its own name, such as {quote_text(f'{name} 2')}"
                raise InputError("bad-roster", message, record.name.span, hint)


def _share_namespace(first: Roster, second: Roster, rules: Rules) -> bool:
    """Return whether both rosters list the same kind of thing, as heroes and foes do."""
    if first.default_rows.keys() & second.default_rows.keys():
        return False  # The ruleset itself keys both tables by the same names.
    if first.has_columns and first.column_kinds.keys() & second.column_kinds.keys():
        return True
    return any(
        {first.name, second.name}
        <= {node.name for node in walk(var.each) if isinstance(node, Name)}
        for var in rules.vars.values()
    )
