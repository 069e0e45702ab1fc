"""A scene's rosters, and the compilation of its plan with overridden rows."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias

from hackdsl import limits
from hackdsl.check.context import collect_declared_options
from hackdsl.check.scene import check_scene
from hackdsl.diagnostics import Diagnostic, InputError, Report, quote_text
from hackdsl.ir.domains import match_name, resolve_name
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS
from hackdsl.ir.plan import Plan
from hackdsl.ir.terms import collect_reads
from hackdsl.model.builders.rules import build_rules
from hackdsl.model.definitions import PICK, VALUE, LocatedString, Rules
from hackdsl.model.reading import NodeReader
from hackdsl.model.rows import parse_row_ranges
from hackdsl.model.schema_errors import MAX_DETAILED_ERRORS
from hackdsl.rosters.cells import CellSource, build_cell_node, get_default_options
from hackdsl.rosters.name_clashes import check_name_clashes
from hackdsl.rosters.number_cells import DICE_PATTERN
from hackdsl.rosters.reader import is_roster_setting, read_roster_settings
from hackdsl.rosters.roster import Roster, Rows
from hackdsl.rosters.settings import (
    CellTexts,
    split_roster_settings,
    to_cell_texts,
    to_roster_settings,
)
from hackdsl.runtime.closures import Compiler
from hackdsl.runtime.host import NoDiceHost
from hackdsl.runtime.setup import Setting, Setup
from hackdsl.syntax import nodes
from hackdsl.syntax.nodes import Entry, Scalar
from hackdsl.syntax.tree import Name, walk
from hackdsl.util.gc_pause import pause_gc
from hackdsl.values import Record, format_value

# Sets up the subgames of rules whose rosters have the given rows.
ConfigureSubgames: TypeAlias = Callable[[Rules, Mapping[str, CellTexts], Report], Rules]

_PLAN_CACHE_SIZE = 8


class SceneRosters:
    def __init__(self, rules: Rules, scene_entry: Entry, configure: ConfigureSubgames) -> None:
        self._configure = configure
        self._rules = rules
        self._scene_entry = scene_entry
        self.rosters = {
            name: Roster(name, table, nodes.find_node(scene_entry.value, "tables", name))
            for name, table in rules.tables.items()
            if table.ask is not None
        }
        self._compile_plan_cached = lru_cache(_PLAN_CACHE_SIZE)(self._compile_plan)

    def read_settings(
        self, settings: Sequence[Setting], carried_rosters: Iterable[Setting], report: Report
    ) -> list[Setting]:
        """Return one setting with the final rows of each roster that a user's `settings` change,
        or that is carried. Notes go to `report`. Raise `InputError`.
        """
        for name, _ in settings:
            table, _, field = name.text.partition(".")
            if field == PICK and not match_name(table, self._rules.vars):
                resolve_name("roster", table, list(self.rosters), name.span)
        carried_rows, _ = self.split_settings(carried_rosters)
        overrides = read_roster_settings(self.rosters, carried_rows, settings, report)
        check_name_clashes(self.rosters, overrides, self._rules)
        return to_roster_settings(overrides, keep_spans=True)

    def exclude_roster_settings(self, settings: Iterable[Setting]) -> list[Setting]:
        return [setting for setting in settings if not is_roster_setting(self.rosters, setting)]

    def split_settings(self, settings: Iterable[Setting]) -> tuple[dict[str, Rows], list[Setting]]:
        return split_roster_settings(self.rosters, settings)

    def get_plan(self, overrides: Mapping[str, Rows]) -> Plan:
        """Return the plan with the rows in `overrides`.

        Raise `InputError` with spans in the original input.
        """
        try:
            return self._compile_plan_cached(
                json.dumps({table: to_cell_texts(rows) for table, rows in overrides.items()})
            )
        except InputError as error:
            diagnostics = error.diagnostics[:MAX_DETAILED_ERRORS]
            # An invalid cell can cause follow-on errors in the rules that read it, so prefer errors
            # in cells.
            cell_diagnostics = [
                diagnostic
                for diagnostic in diagnostics
                if diagnostic.span and isinstance(diagnostic.span.source, CellSource)
            ]
            raise InputError.from_diagnostics(
                list(
                    dict.fromkeys(
                        self._map_to_input(diagnostic, overrides)
                        for diagnostic in cell_diagnostics or diagnostics
                    )
                )
            ) from None

    @pause_gc()
    def _compile_plan(self, overrides_json: str) -> Plan:
        overrides, report = json.loads(overrides_json), Report()
        scene = self._scene_entry.value
        for table, rows in overrides.items():
            scene = _replace_at_path(
                scene, ("tables", table, "rows"), self._build_rows_node(table, rows, report)
            )
            scene = _replace_at_path(scene, ("tables", table, PICK), None)
        if not report.errors:
            reader = NodeReader(report, limits.Budget(limit=limits.RULE_PARTS))
            rules = self._reconcile_rules(
                build_rules(reader.get_fields(self._scene_entry._replace(value=scene)))
            )
            rules = self._configure(
                rules._replace(subgames=self._rules.subgames), overrides, report
            )
        if not report.errors:
            plan, _ = check_scene(
                rules, report, unused={rules.tables[table].span for table in overrides}
            )
            self._check_names(plan, overrides, report)
        if not report.errors:
            _check_ranges(plan, overrides, report)
        # A cell is user input, so warnings about its dice are errors, as they are in `roll`.
        cell_diagnostics = (
            diagnostic
            for diagnostic in report.diagnostics
            if diagnostic.span and isinstance(diagnostic.span.source, CellSource)
        )
        if diagnostics := report.errors or [
            diagnostic._replace(severity="error") for diagnostic in cell_diagnostics
        ]:
            raise InputError.from_diagnostics(diagnostics)
        return plan

    def _build_rows_node(self, table: str, rows: CellTexts, report: Report) -> nodes.Mapping:
        roster, entries = self.rosters[table], {}
        for row, texts in rows.items():
            key, cells = Scalar(CellSource(table, row, None, row).get_full_span(), row), {}
            for column, text in texts.items():
                try:
                    node = build_cell_node(roster, self._rules, row, column, text)
                except InputError as error:
                    report.add(error.diagnostics[0])
                    node = nodes.InvalidNode(key.span)
                cells[column] = Entry(Scalar(node.span, column), node)
            value = nodes.Mapping(key.span, cells) if roster.has_columns else cells[VALUE].value
            entries[row] = Entry(key, value)
        if roster.table.rows[0].ranges:
            entries = parse_row_ranges(entries, report)
        return nodes.Mapping(roster.table.span, entries)

    def _reconcile_rules(self, rules: Rules) -> Rules:
        """Repair the parts of `rules` that were derived from the replaced default rows."""
        inputs, tables = dict(rules.inputs), dict(rules.tables)
        for name, definition in inputs.items():
            if definition.options != self._rules.inputs[name].options and definition.options:
                default = (
                    definition.default.text
                    if definition.default.text in definition.options
                    else definition.options[0]
                )
                inputs[name] = definition._replace(
                    default=LocatedString(default, definition.default.span)
                )
        for name, roster in self.rosters.items():
            option_columns = [
                column for column, kind in roster.column_kinds.items() if kind == "option"
            ]
            default_options = {
                column: get_default_options(roster, column) for column in option_columns
            }
            tables[name] = tables[name]._replace(declared_options=default_options)
        added_names = frozenset(
            collect_declared_options(rules).keys() - collect_declared_options(self._rules).keys()
        )
        return rules._replace(inputs=inputs, tables=tables, supplied_row_names=added_names)

    def _check_names(self, plan: Plan, overrides: Iterable[str], report: Report) -> None:
        """Report row names that the rules also use for a value, because the row would change how
        that name resolves.
        """
        rules = plan.rules
        reserved_names = {*(slot.name for slot in plan.slots), *rules.functions, *rules.tables}
        reserved_names -= rules.supplied_row_names
        for table in overrides:
            for name, span in (row.key for row in rules.tables[table].rows):
                if name in reserved_names and name not in self.rosters[table].default_rows:
                    message = f"the rules have a use of their own for the name {quote_text(name)}"
                    suggested_name = name.capitalize() if name.islower() else f"{name} 1"
                    report.add_error(
                        "bad-name", span, message, f"call it {quote_text(suggested_name)}"
                    )

    def _map_to_input(self, diagnostic: Diagnostic, overrides: Mapping[str, Rows]) -> Diagnostic:
        source = diagnostic.span.source if diagnostic.span else None
        if not isinstance(source, CellSource):
            span_text = diagnostic.span.text.strip("\"'") if diagnostic.span else ""
            for table, rows in overrides.items():
                if span_text in self.rosters[table].default_rows and span_text not in rows:
                    message = (
                        f"the rules need {quote_text(table)} to have a row {quote_text(span_text)}"
                    )
                    return Diagnostic("bad-roster", message, diagnostic.span, "add that row")
            if diagnostic.code == "misplaced-roll" and (
                dice_diagnostic := self._diagnose_dice_cell(overrides, span_text)
            ):
                return dice_diagnostic
            return diagnostic._replace(message=f"with the rows given, {diagnostic.message}")
        roster, record = self.rosters[source.table], overrides[source.table][source.row]
        text, span = record.cells[source.column] if source.column else record.name
        is_number = source.column and roster.column_kinds[source.column] == "number"
        is_malformed = diagnostic.code == "syntax" and not DICE_PATTERN.search(text)
        if is_number and (
            is_malformed or (text.replace("/", "").isalpha() and diagnostic.code != "leaked-secret")
        ):
            message, hint = (
                f"{quote_text(text)} is not a number",
                "write it as `12`, `0.5` or `1d8 + 3`",
            )
            diagnostic = Diagnostic("bad-roster", message, hint=hint)
        message = f"in {roster.describe_location(source.row, source.column)}: {diagnostic.message}"
        return diagnostic._replace(message=message, span=span)

    def _diagnose_dice_cell(
        self, overrides: Mapping[str, Rows], rule_text: str
    ) -> Diagnostic | None:
        """Return a diagnostic for the dice cell that `rule_text`, which may not roll, most likely
        reads.
        """
        identifiers = re.findall(r"\w+", rule_text)
        candidates = [
            (table, name, column, cell)
            for table, rows in overrides.items()
            for name, row in rows.items()
            for column, cell in row.cells.items()
            if self.rosters[table].column_kinds[column] != "text"
            and DICE_PATTERN.search(cell.text)
            and not any(map(DICE_PATTERN.search, self.rosters[table].default_cell_nodes[column]))
        ]
        if not candidates:
            return None
        table, name, column, cell = max(
            candidates, key=lambda entry: (entry[2] in identifiers, entry[0] in identifiers)
        )
        location = self.rosters[table].describe_location(name, column)
        message = f"in {location}: the rules need a fixed number here, not dice"
        hint = f"roll it, or take the average, which `hackdsl odds {quote_text(cell.text)}` gives"
        return Diagnostic("bad-roster", message, cell.span, hint)


def _check_ranges(plan: Plan, overrides: Mapping[str, CellTexts], report: Report) -> None:
    """Report overridden cells that make a var's range empty."""
    for name, var in plan.vars.items():
        if not var.bounds or collect_reads(var.bounds):
            continue
        frame = Setup(plan, {}, {}).make_frame(NoDiceHost())
        try:
            low, high = (Compiler().compile_term(bound_term)(frame) for bound_term in var.bounds)
        except EVALUATION_ERRORS:
            continue  # The error is reported at run time.
        identifiers = {
            node.name for node in walk(plan.rules.get_var(name).range) if isinstance(node, Name)
        }
        for entry in var.slot.type.fields or [""]:
            bounds = [
                bound.to_dict()[entry] if isinstance(bound, Record) else bound
                for bound in (low, high)
            ]
            cells = (
                CellSource(table, row, column, text)
                for table in identifiers & overrides.keys()
                for row, texts in overrides[table].items()
                for column, text in texts.items()
                if row in (entry, *identifiers) and column in (*identifiers, VALUE)
            )
            if None not in bounds and bounds[0] > bounds[1] and (cell := next(cells, None)):
                message = (
                    f"{quote_text(name)} would run from {format_value(bounds[0])} "
                    f"down to {format_value(bounds[1])}"
                )
                hint = "a range starts at its lowest number, so check this one"
                report.add_error("bad-roster", cell.get_full_span(), message, hint)


def _replace_at_path(
    node: nodes.Node, path: tuple[str, ...], value: nodes.Node | None
) -> nodes.Node:
    """Return `node` with `value` at `path`. If `value` is None, remove any entry there."""
    assert isinstance(node, nodes.Mapping)
    entries, key = dict(node.entries), path[0]
    if len(path) > 1:
        value = _replace_at_path(entries[key].value, path[1:], value)
    if value is None:
        entries.pop(key, None)
    else:
        entries[key] = entries[key]._replace(value=value)
    return nodes.Mapping(node.span, entries)
