"""Find tables whose mutual recursion never terminates."""

from collections.abc import Iterator

from hackdsl.diagnostics import Diagnostic, format_list, quote_text
from hackdsl.ir.abstract_rows import find_matching_rows
from hackdsl.ir.terms import Each, If, Lookup, TableDef, Term
from hackdsl.lint.closed_loops import find_closed_loops
from hackdsl.lint.context import AnalysedScene, LintContext


def find_nonterminating_tables(context: LintContext) -> Iterator[Diagnostic]:
    for scene in context.scenes:
        if any(table.is_recursive for table in scene.plan.tables.values()):
            for component in find_closed_loops(_build_nonterminating_graph(scene), ()):
                yield _build_diagnostic(sorted(component, key=lambda table: table.span.start))


def _build_nonterminating_graph(scene: AnalysedScene) -> dict[TableDef, set[TableDef]]:
    """Map each table whose every row always rolls another such table to those tables."""
    row_dependencies = {
        table: [
            _find_always_rolled_tables(table.terms[row])
            for row in _get_reachable_rows(scene, table)
        ]
        for table in scene.plan.tables.values()
    }
    dependents: dict[TableDef, list[tuple[TableDef, set[TableDef]]]] = {
        table: [] for table in row_dependencies
    }
    for table, rows in row_dependencies.items():
        for row in rows:
            for dependency in row:
                dependents[dependency].append((table, row))
    worklist = [table for table, rows in row_dependencies.items() if not (rows and all(rows))]
    nonterminating = set(row_dependencies).difference(worklist)
    while worklist:
        terminating_table = worklist.pop()
        for table, row in dependents[terminating_table]:
            row.discard(terminating_table)
            if not row and table in nonterminating:
                nonterminating.remove(table)
                worklist.append(table)
    return {
        table: set().union(*rows)
        for table, rows in row_dependencies.items()
        if table in nonterminating
    }


def _get_reachable_rows(scene: AnalysedScene, table: TableDef) -> list[int]:
    roll_values = scene.facts.table_rolls.get(table.name)
    return (
        list(range(len(table.terms)))
        if roll_values is None
        else find_matching_rows(table, roll_values)
    )


def _find_always_rolled_tables(term: Term) -> set[TableDef]:
    """Return the tables that `term` rolls on every path through its conditionals."""
    if not term.uses.rolls_dice:
        return set()
    if isinstance(term, If):
        test, then, otherwise = map(_find_always_rolled_tables, term.args)
        return test | (then & otherwise)
    tables = set[TableDef]().union(
        *map(_find_always_rolled_tables, term.args[: 1 if isinstance(term, Each) else None])
    )
    if isinstance(term, Lookup) and (
        term.args[0] is term.table.roll or term.args[0].rolls_directly
    ):
        tables.add(term.table.base_table)
    return tables


def _build_diagnostic(component: list[TableDef]) -> Diagnostic:
    names = format_list((quote_text(table.name) for table in component), "and")
    description = (
        f"tables {names} roll each other" if component[1:] else f"table {names} rolls itself"
    )
    hint = "add a row that rolls no further"
    return Diagnostic("endless-table", f"the {description} for ever", component[0].span, hint)
