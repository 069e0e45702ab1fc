"""Convert a scene's tables to ones that do not depend on the rest of the ruleset."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple, TypeAlias

from hackdsl.convert.exporting.dice_formulas import FormulaWriter
from hackdsl.convert.exporting.scene import (
    Scene,
    get_cells,
    get_columns,
    get_rolled_table,
    get_source_text,
    get_template_parts,
)
from hackdsl.convert.results import ConversionLog
from hackdsl.convert.row_odds import compute_roll_odds
from hackdsl.diagnostics import InputError, quote_text, suggest_spelling
from hackdsl.dice.spec import format_numbered_die
from hackdsl.model.definitions import Row, Table
from hackdsl.syntax import tree
from hackdsl.syntax.ranges import Ranges
from hackdsl.values import format_value

_MAX_SIDES = 1_000_000


class Dice(NamedTuple):
    formula: str


class NestedRoll(NamedTuple):
    table: str


Cell: TypeAlias = list[str | Dice | NestedRoll]


class StandaloneRow(NamedTuple):
    name: str  # Empty unless the ruleset names its rows.
    ranges: Ranges
    cells: list[Cell]


class StandaloneTable(NamedTuple):
    name: str
    title: str
    formula: str | None  # None for lookup tables, and for uniform named rows.
    columns: list[str]  # Empty when a row is one cell.
    rows: list[StandaloneRow]
    value_range: tuple[int, int] | None  # The formula's minimum and maximum, if known.


def _get_row_text(row: Row) -> tree.Expr:
    text = row.step and not row.step.say and (row.step.explain or row.step.title)
    return tree.Template(row.key.span, (text,)) if text else row.cell


def _evaluate_constant(formula: str) -> str:
    """Return the value of a `formula` without dice, as text."""
    odds = compute_roll_odds(formula)
    return format_value(odds.values[0]) if odds else formula


class TableExporter:
    def __init__(self, scene: Scene, is_foundry: bool, log: ConversionLog) -> None:
        self._scene, self._rules, self._log = scene, scene.rules, log
        self._formulas = FormulaWriter(scene, is_foundry, self._record_input)
        self._native_formulas = FormulaWriter(scene, False, self._record_input)
        self._selected: dict[str, None] = {}

    def _record_input(self, name: str) -> None:
        self._log.record_loss("these inputs are written as their values", name)

    def export_tables(self, requested_names: Sequence[str]) -> list[StandaloneTable]:
        rules = self._rules
        for name in requested_names:
            if name not in rules.tables:
                hint = suggest_spelling(name, rules.tables) or "`hackdsl show` lists the tables"
                raise InputError(
                    "unknown-name", f"no table is called {quote_text(name)}", hint=hint
                )
        self._selected = dict.fromkeys(requested_names or rules.tables)
        if not self._selected:
            message = "this format holds only tables, and the scene has none"
            raise InputError("nothing-to-export", message, hint="try `--to markdown` or `json`")
        section_names = (
            "inputs",
            "dice",
            "lists",
            "functions",
            "steps",
            "vars",
            "states",
            "outcomes",
        )
        if omitted_sections := [section for section in section_names if getattr(rules, section)]:
            self._log.record_loss(
                "this format holds only tables, so the rest is left out", *omitted_sections
            )
        if self._scene.ruleset.credit or self._scene.ruleset.license:
            self._log.record_loss("the credit is left out; pass it on with the tables")
        return [self._export_table(name, rules.tables[name]) for name in self._selected]

    def _export_table(self, name: str, table: Table) -> StandaloneTable:
        columns = get_columns(table)
        rows = [
            StandaloneRow(
                "" if row.ranges else row.key.text,
                row.ranges,
                [self._export_cell(cell, name) for cell in get_cells(_get_row_text(row), columns)],
            )
            for row in table.rows
        ]
        if table.gives == "steps":
            self._log.record_loss("a row that is a step keeps only its text", name)
        formula = value_range = None
        if table.roll and (formula := self._formulas.format_formula(table.roll)):
            odds = compute_roll_odds(self._native_formulas.format_formula(table.roll) or "")
            if odds and odds.is_exact:
                value_range = int(odds.values[0]), -int(-odds.values[-1])
        elif probabilities := self._scene.compute_row_probabilities(table):
            rows, sides = self._renumber_for_single_die(rows, probabilities, name)
            formula, value_range = f"1d{sides}", (1, sides)
        elif table.roll:
            self._log.record_loss("the roll cannot be translated, so the rows are without it", name)
        return StandaloneTable(name, self._scene.titles[name], formula, columns, rows, value_range)

    def _renumber_for_single_die(
        self, rows: list[StandaloneRow], probabilities: list[Fraction], name: str
    ) -> tuple[list[StandaloneRow], int]:
        sides = lcm(*(probability.denominator for probability in probabilities))
        # `d66` would be parsed as two d6 read as digits.
        sides *= 2 if "(" in format_numbered_die(sides) else 1
        precision = "the same odds" if sides <= _MAX_SIDES else "the odds rounded to millionths"
        self._log.record_loss(
            "the roll cannot be translated, so the rows are renumbered "
            f"for one die with {precision}, "
            "as at the start of a game",
            name,
        )
        renumbered_rows, last_face = [], 0
        for row, probability in zip(rows, probabilities, strict=True):
            if probability:
                width = max(1, round(probability * min(sides, _MAX_SIDES)))
                renumbered_rows.append(row._replace(ranges=((last_face + 1, last_face + width),)))
                last_face += width
            else:
                self._log.record_loss("rows that this roll never reaches are left out", name)
        return renumbered_rows, last_face

    def _export_cell(self, expr: tree.Expr, table: str) -> Cell:
        """Return alternating text and rolls, starting and ending with text."""
        cell: Cell = [""]
        for part in get_template_parts(expr):
            segment = (
                part if isinstance(part, str) else self._export_segment(part, table, part is expr)
            )
            if isinstance(segment, str):
                cell[-1] = f"{cell[-1]}{segment}"
            else:
                cell += segment, ""
        return cell

    def _export_segment(
        self, expr: tree.Expr, table: str, is_entire_cell: bool
    ) -> str | Dice | NestedRoll:
        if isinstance(expr, tree.Literal):
            return format_value(expr.value)
        if (nested := get_rolled_table(expr, self._rules)) and nested in self._selected:
            return NestedRoll(nested)
        if formula := self._formulas.format_formula(expr):
            return Dice(formula) if "d" in formula else _evaluate_constant(formula)
        self._log.record_loss("expressions that need the ruleset are written as text", table)
        return get_source_text(expr) if is_entire_cell else f"{{{get_source_text(expr)}}}"
