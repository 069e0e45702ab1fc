"""Name the imported tables, and resolve the links between them."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from hackdsl.check.library import BUILT_IN
from hackdsl.convert.importing.notation import TITLE_DICE
from hackdsl.convert.importing.tables import Link, Row, Table
from hackdsl.diagnostics import InputError, quote_text, suggest_spelling
from hackdsl.syntax.tokens import is_name

_MAX_NAME_LENGTH = 48


def generate_unique_names(
    texts: Iterable[str], default_name: str, reserved_names: Iterable[str] = ()
) -> Iterator[str]:
    """Yield a unique identifier for each of `texts`, avoiding `reserved_names`."""
    use_counts = dict.fromkeys(reserved_names, 1)
    for text in texts:
        words = re.findall(r"[^\W_]+", re.sub("['’]", "", text.lower()))
        name = "_".join(words)
        if len(name) > _MAX_NAME_LENGTH:
            name = name[: _MAX_NAME_LENGTH + 1].rpartition("_")[0] or name[:_MAX_NAME_LENGTH]
        stem = name = next(
            candidate
            for candidate in (name, f"{default_name}_{name}", default_name)
            if is_name(candidate) and candidate[-1] != "_"
        )
        while name in use_counts:
            use_counts[stem] += 1
            name = f"{stem}_{use_counts[stem]}"
        use_counts[name] = 1
        yield name


def assign_table_names(tables: list[Table]) -> None:
    texts = [table.name or TITLE_DICE.sub("", table.title) for table in tables]
    # A table would shadow a built-in function of the same name, notably `roll`.
    for table, name in zip(tables, generate_unique_names(texts, "table", BUILT_IN), strict=True):
        table.name = name


def _iter_links(row: Row) -> Iterator[Link]:
    return (part for cell in row.cells for part in cell if isinstance(part, Link))


class LinkResolver:
    def __init__(self, tables: list[Table]) -> None:
        self._tables = tables
        self._by_id: dict[str, Table] = {}
        for table in tables:
            if table.rows and (table.roll or not table.rows[0].ranges):
                for id in filter(None, table.ids):
                    self._by_id.setdefault(id, table)
        nonterminating = set(tables) - self._find_terminating_tables()
        self._by_id = {
            id: table for id, table in self._by_id.items() if table not in nonterminating
        }

    def resolve_link(self, link: Link) -> Table | None:
        return next((self._by_id[id] for id in link.ids if id in self._by_id), None)

    def _get_targets(self, rows: Iterable[Row]) -> set[Table]:
        return {
            target
            for row in rows
            for link in _iter_links(row)
            if (target := self.resolve_link(link))
        }

    def _find_terminating_tables(self) -> set[Table]:
        """Return the tables whose rolls can terminate: those with a row that links only to such
        tables.
        """
        ready: list[Table] = []
        dependents: dict[Table, list[tuple[Table, set[Table]]]] = {}
        for table in self._tables:
            for row in table.rows:
                dependencies = self._get_targets([row])
                if not dependencies:
                    ready.append(table)
                    break
                for dependency in dependencies:
                    dependents.setdefault(dependency, []).append((table, dependencies))
        terminating = set()
        while ready:
            terminating.add(resolved_table := ready.pop())
            for table, dependencies in dependents.pop(resolved_table, ()):
                dependencies.discard(resolved_table)
                ready += [] if dependencies else [table]
        return terminating

    def find_reachable_tables(self, roots: Iterable[Table]) -> set[Table]:
        """Return the tables that `roots` roll on, directly or transitively."""
        reachable: set[Table] = set()
        worklist = list(roots)
        while worklist:
            new_targets = self._get_targets(worklist.pop().rows) - reachable
            reachable |= new_targets
            worklist += new_targets
        return reachable

    def is_recursive(self, table: Table) -> bool:
        return table in self.find_reachable_tables([table])

    def select_tables(self, patterns: Iterable[str]) -> list[Table]:
        """Return the tables whose name, title or id matches `patterns`, and all that
        they roll on."""
        selected: set[Table] = set()
        for pattern in patterns:
            matches = [
                table
                for table in self._tables
                for label in (
                    table.name,
                    table.title.lower(),
                    *(id.lstrip("^") for id in table.ids),
                )
                if label == pattern.lower() or fnmatchcase(label, pattern.lower())
            ]
            if not matches:
                suggestion = suggest_spelling(pattern, (table.name for table in self._tables))
                message = f"no table in this file matches {quote_text(pattern)}"
                raise InputError("unknown-name", message, hint=suggestion or "`--list` names them")
            selected.update(matches)
        selected |= self.find_reachable_tables(selected)
        return [table for table in self._tables if table in selected]
