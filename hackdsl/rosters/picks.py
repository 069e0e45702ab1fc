"""Select rows by name and count, as in `2 Goblin, Wolf`."""

from collections.abc import Sequence
from typing import NamedTuple

from hackdsl.diagnostics import InputError, Span, quote_text
from hackdsl.ir.domains import normalise_name, strip_accents
from hackdsl.model.definitions import LocatedString
from hackdsl.model.picks import parse_picks
from hackdsl.rosters.input_tables import InputRow, InputTable
from hackdsl.rosters.roster import Roster, normalise_cell


class Pick(NamedTuple):
    table: InputTable
    row: InputRow
    copy_count: int


def resolve_picks(roster: Roster, value: LocatedString, tables: Sequence[InputTable]) -> list[Pick]:
    """Return the rows that `value` names. Each comes from the last of `tables` that has it."""
    index = _NameIndex(tables)
    picks: dict[InputRow, Pick] = {}
    items = parse_picks(quote_text(roster.name), value, index.names, index.find_rows)
    for (table, rows), count in items:
        _check_duplicates(roster, rows, value.span)
        previous_count = picks[rows[0]].copy_count if rows[0] in picks else 0
        picks[rows[0]] = Pick(table, rows[0], previous_count + count)
    return list(picks.values())


class _Match(NamedTuple):
    table: InputTable
    rows: list[InputRow]  # Several, if the table repeats the name.


class _NameIndex:
    def __init__(self, tables: Sequence[InputTable]) -> None:
        self.names = list({row.name: None for table in reversed(tables) for row in table.rows})
        self._matches: dict[str, _Match] = {}
        for table in tables:
            table_matches: dict[str, _Match] = {}
            for row in table.rows:
                table_matches.setdefault(normalise_name(row.name), _Match(table, [])).rows.append(
                    row
                )
            self._matches |= table_matches
        self._unaccented_matches = {
            strip_accents(name): match
            for name, match in self._matches.items()
            if not name.isascii()
        }

    def find_rows(self, name: str) -> _Match | None:
        key = normalise_name(normalise_cell(name))
        return self._matches.get(key) or self._unaccented_matches.get(key)


def _check_duplicates(roster: Roster, rows: list[InputRow], span: Span) -> None:
    first, *others = (row.load()[0] for row in rows)
    for other in others:
        if [cell.text for cell in other.cells.values()] != [
            cell.text for cell in first.cells.values()
        ]:
            message = (
                f"{quote_text(first.name.text)} names different rows for "
                f"{quote_text(roster.name)}, on lines {first.name.span.line} and "
                f"{other.name.span.line}"
            )
            raise InputError("bad-roster", message, other.name.span, "rename or remove one")
