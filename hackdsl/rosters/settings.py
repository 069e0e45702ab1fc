"""Separate the settings that hold a roster's final rows from the other settings."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from hackdsl.ir.domains import match_name, normalise_name
from hackdsl.model.definitions import LocatedString
from hackdsl.model.sheet_files import Workbook, is_spreadsheet
from hackdsl.rosters.input_tables import load_records
from hackdsl.rosters.records import parse_input_table
from hackdsl.rosters.roster import Roster, Rows
from hackdsl.runtime.setup import Setting

CellTexts: TypeAlias = dict[str, dict[str, str]]  # By row, then by column.


class _SerialisedRows(LocatedString):
    """The JSON text that a save stores for a roster. `rows` holds the spans in the user's input."""

    rows: Rows


def find_target_tables(name: LocatedString, table_names: Iterable[str]) -> list[str]:
    """Return the tables that the setting `name` refers to.

    A sheet may be named `Party - Sheet1` or `big party`. A workbook may have a worksheet for each.
    """
    table_names, source = list(table_names), name.span.source
    if not is_spreadsheet(source):
        table = match_name(name.text.partition(".")[0].strip(), table_names)
        return [table] if table else []
    normalised_name = "_".join(["", *re.findall(r"[^\W\d_]+|\d+", name.text.casefold()), ""])
    matches = [table for table in table_names if f"_{normalise_name(table)}_" in normalised_name]
    if table := match_name(name.text, table_names) or (matches[0] if len(matches) == 1 else None):
        return [table]
    titles = source.worksheets if isinstance(source, Workbook) else ()
    return [table for table in table_names if match_name(table, titles)]


def split_roster_settings(
    rosters: Mapping[str, Roster], settings: Iterable[Setting]
) -> tuple[dict[str, Rows], list[Setting]]:
    """Return the rows of each overridden roster, and the remaining settings.

    The roster settings come from `to_roster_settings`, directly or through a save. Their cells are
    not interpreted again, so a saved game keeps the meaning that it started with.
    """
    overrides, remaining_settings = {}, []
    for name, value in settings:
        if (roster := rosters.get(name.text)) is None:
            remaining_settings.append(Setting(name, value))
        elif isinstance(value, _SerialisedRows):
            overrides[roster.name] = value.rows
        else:
            records = load_records(roster, parse_input_table(roster, value))
            overrides[roster.name] = roster.validate_rows(records, value.span)
    return overrides, remaining_settings


def to_cell_texts(rows: Rows) -> CellTexts:
    return {
        name: {column: cell.text for column, cell in row.cells.items()}
        for name, row in rows.items()
    }


def to_roster_settings(overrides: Mapping[str, Rows], keep_spans: bool = False) -> list[Setting]:
    """Return `overrides` in the canonical form that a save stores, whatever their source format.

    With `keep_spans`, later diagnostics point at the user's input instead of that form.
    """
    settings = []
    for table, rows in overrides.items():
        name, value = Setting.from_text(table, json.dumps(to_cell_texts(rows), ensure_ascii=False))
        if keep_spans:
            value = _SerialisedRows(*value)
            value.rows = rows
        settings.append(Setting(name, value))
    return settings
