"""Apply a user's roster settings: sheets, YAML rows, picks and single cells."""

from collections.abc import Iterable, Mapping, Sequence

from hackdsl.diagnostics import InputError, Report, format_list, quote_text
from hackdsl.ir.domains import match_name, resolve_name
from hackdsl.model.definitions import PICK, VALUE, LocatedString
from hackdsl.model.schema_errors import MAX_DETAILED_ERRORS
from hackdsl.model.sheet_files import is_spreadsheet
from hackdsl.rosters.input_tables import (
    InputRow,
    InputTable,
    find_missing_columns,
    load_records,
    repeat_record,
    require_complete_table,
)
from hackdsl.rosters.interpretation import CellInterpreter
from hackdsl.rosters.picks import resolve_picks
from hackdsl.rosters.records import parse_input_table
from hackdsl.rosters.roster import Roster, RowRecord, Rows, normalise_cell
from hackdsl.rosters.settings import find_target_tables
from hackdsl.runtime.setup import Setting


def is_roster_setting(rosters: Iterable[str], setting: Setting) -> bool:
    name = setting.name
    return is_spreadsheet(name.span.source) or bool(find_target_tables(name, rosters))


def read_roster_settings(
    rosters: Mapping[str, Roster],
    initial_rows: Mapping[str, Rows],
    settings: Iterable[Setting],
    report: Report,
) -> dict[str, Rows]:
    """Return `initial_rows` with the roster settings among `settings` applied.

    Rows apply first, then a pick, then single cells. Notes go to `report`. Raise `InputError`.
    """
    values: dict[str, list[LocatedString]] = {}
    picks: dict[str, LocatedString] = {}
    cell_settings: list[tuple[str, Setting]] = []
    bestiaries: list[Setting] = []
    for setting in settings:
        name, is_sheet = setting.name.text, is_spreadsheet(setting.name.span.source)
        tables = find_target_tables(setting.name, rosters)
        if is_sheet and not tables:
            bestiaries.append(setting)
        for table in tables:
            if is_sheet or "." not in name:
                values.setdefault(table, []).append(setting.value)
            elif name.partition(".")[2] == PICK and PICK not in rosters[table].default_rows:
                picks[table] = setting.value
            else:
                cell_settings.append((table, setting))
    bestiary_tables = _read_bestiaries(rosters, list(picks), bestiaries)
    overrides = dict(initial_rows)
    for table in dict.fromkeys([*values, *picks]):
        roster = rosters[table]
        rows = overrides.get(table, roster.default_rows)
        input_tables = [parse_input_table(roster, value) for value in values.get(table, ())]
        if table in picks:
            input_tables[:0] = bestiary_tables[table]
            rows = _pick_rows(
                roster, roster.written_rows | rows, input_tables, picks[table], report
            )
        else:
            for input_table in input_tables:
                rows = _apply_table(roster, rows, input_table, report)
        overrides[table] = rows
    for table, setting in cell_settings:
        roster = rosters[table]
        rows = overrides.get(table, roster.default_rows)
        overrides[table] = _replace_cell(roster, rows, setting, report)
    return overrides


def _read_bestiaries(
    rosters: Mapping[str, Roster], picked_tables: Sequence[str], bestiaries: Iterable[Setting]
) -> dict[str, list[InputTable]]:
    """Return, for each of `picked_tables`, those of `bestiaries` that have its columns."""
    input_tables: dict[str, list[InputTable]] = {table: [] for table in picked_tables}
    for name, value in bestiaries:
        if not picked_tables:
            raise _make_unknown_sheet_error(list(rosters), name)
        errors = []
        for table in picked_tables:
            try:
                input_table = parse_input_table(rosters[table], value)
                require_complete_table(rosters[table], input_table)
                input_tables[table].append(input_table)
            except InputError as error:
                errors.append(error)
        if len(errors) == len(picked_tables):
            raise errors[-1]
    return input_tables


def _make_unknown_sheet_error(tables: Sequence[str], name: LocatedString) -> InputError:
    hint = "give a table an `ask` to make it one"
    if tables:
        hint = (
            f"call the file {format_list(f'{table}.csv' for table in tables)}, give it as "
            f'`--set {tables[0]}=FILE`, or choose rows from it with `--pick {tables[-1]}="..."`'
        )
    message = f"no roster is called {quote_text(name.text)}"
    return InputError("unknown-name", message, name.span, hint)


def _apply_table(roster: Roster, rows: Rows, table: InputTable, report: Report) -> Rows:
    """Replace `rows` with `table`. If it has only some columns of those rows, update them."""
    names = [match_name(row.name, rows) for row in table.rows] if table.has_names else list(rows)
    is_update = (
        table.columns
        and find_missing_columns(roster, table)
        and 0 < len(set(names) - {None}) == len(table.rows) == len(names)
        and not roster.find_misspelt_header(
            find_missing_columns(roster, table), table.unused_headers
        )
    )
    interpreter = CellInterpreter(roster, report)
    if not is_update:
        require_complete_table(roster, table)
        records = interpreter.interpret_table(table, load_records(roster, table))
        return _validate_records(roster, records, table, report)
    changes = [
        row.load()[0]._replace(name=rows[name].name)
        for name, row in zip(filter(None, names), table.rows, strict=True)
    ]
    records = [
        change._replace(cells=rows[change.name.text].cells | change.cells)
        for change in interpreter.interpret_table(table, changes)
    ]
    return rows | _validate_records(roster, records, table, report)


def _pick_rows(
    roster: Roster, rows: Rows, tables: list[InputTable], value: LocatedString, report: Report
) -> Rows:
    for table in tables:
        require_complete_table(roster, table)

    def build_row(name: str) -> InputRow:
        return InputRow(name, lambda: (rows[name], None))

    current_table = InputTable(list(map(build_row, rows)), value.span, list(roster.column_kinds))
    interpreter, records = CellInterpreter(roster, report), []
    for table, row, count in resolve_picks(roster, value, [current_table, *tables]):
        record, _ = row.load()
        if table is not current_table:
            [record] = interpreter.interpret_table(table, [record])
        records += repeat_record(record, count)
    return _validate_records(roster, records, current_table, report)


def _validate_records(
    roster: Roster, records: list[RowRecord], table: InputTable, report: Report
) -> Rows:
    _raise_errors(report)
    return roster.validate_rows(records, table.span)


def _raise_errors(report: Report) -> None:
    if report.errors:
        raise InputError.from_diagnostics(report.errors[:MAX_DETAILED_ERRORS])


def _replace_cell(roster: Roster, rows: Rows, setting: Setting, report: Report) -> Rows:
    (cell_path, span), value = setting
    row, column = cell_path.partition(".")[2], VALUE
    if roster.has_columns or not match_name(normalise_cell(row), rows):
        # A row name may itself contain dots.
        row, dot, column = row.rpartition(".")
        if not dot and roster.has_columns:
            example = f"{roster.name}.{next(iter(rows))}.{next(iter(roster.column_kinds))}"
            message = f"{quote_text(cell_path)} does not name a row and a column"
            raise InputError("unknown-name", message, span, f"write it as in `{example}`")
        row, column = (row, column) if dot else (column, VALUE)
    row = resolve_name(f"row of {quote_text(roster.name)}", normalise_cell(row), list(rows), span)
    column = roster.match_column(column) or resolve_name(
        f"column of {quote_text(roster.name)}", column, list(roster.column_kinds), span
    )
    name, cells = rows[row]
    change = CellInterpreter(roster, report).interpret_record(RowRecord(name, {column: value}))
    _raise_errors(report)
    return rows | roster.validate_rows([RowRecord(name, cells | change.cells)], span)
