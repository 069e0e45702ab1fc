"""A scene with its settings applied, and the queries that the exporters share."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from hackdsl.api.arguments import Settings
from hackdsl.api.rulesets import Ruleset
from hackdsl.convert.row_odds import RollOdds, compute_distribution, compute_roll_odds
from hackdsl.diagnostics import HackdslError, Report
from hackdsl.encounters.compiled_ruleset import compile_subgame
from hackdsl.ir.plan import Plan, Statement
from hackdsl.model.definitions import Rules, Table
from hackdsl.runtime.host import NoDiceHost
from hackdsl.runtime.program import Program
from hackdsl.runtime.setup import apply_settings
from hackdsl.syntax import tree
from hackdsl.values import Record, Value


class Scene:
    def __init__(self, ruleset: Ruleset, name: str, settings: Settings | None) -> None:
        self.ruleset, self.name, self.settings = ruleset, name, settings
        self.setup = apply_settings(
            *ruleset.compiled_ruleset.resolve_plan(
                name, ruleset.resolve_settings(name, settings).merge()
            )
        )
        self.plan, self.rules = self.setup.plan, self.setup.plan.rules
        self.inputs = {slot.name: value for slot, value in self.setup.inputs.items()}
        # Other formats refer to a table by its title, so titles must be unique.
        self.titles: dict[str, str] = {}
        used_titles = set()
        for key, table in self.rules.tables.items():
            title = " ".join((table.title or "").split()) or format_caption(key)
            while title.lower() in used_titles:
                title = f"{title} ({key})"
            self.titles[key] = title
            used_titles.add(title.lower())

    @cached_property
    def subgames(self) -> dict[str, "Scene"]:
        """Each subgame as a scene of its own, with its settings."""
        scenes = {}
        for name, subgame in self.rules.subgames.items():
            if subgame.source and subgame.setup:
                ruleset = Ruleset(compile_subgame(subgame.source.document, Report()), [])
                settings = {key.text: value.text for key, value in subgame.setup.settings}
                scenes[name] = Scene(ruleset, subgame.source.scene, settings)
        return scenes

    def get_var_maximum(self, var: str) -> Value:
        """Return the upper bound of `var`, or None unless the inputs determine it."""
        bounds = self.plan.vars[var].bounds
        if bounds is None or not all(slot in self.setup.inputs for slot in bounds[1].uses.reads):
            return None
        try:
            maximum = Program(self.plan).get_checked_code(bounds[1])(
                self.setup.make_frame(NoDiceHost())
            )
        except HackdslError:
            return None
        # A var with `each` has one bound per entry.
        maxima = set(maximum.to_dict().values()) if isinstance(maximum, Record) else {maximum}
        return maxima.pop() if len(maxima) == 1 else None

    def compute_row_probabilities(self, table: Table) -> list[Fraction] | None:
        """Return each row's probability in the initial state, or None if it cannot be computed."""
        if table.roll is None:
            return None
        text = get_source_text(table.roll)
        # Try the dice without the scene first, which would be checked again for each table.
        odds = compute_roll_odds(text)
        if odds is None:
            try:
                distribution = compute_distribution(
                    self.ruleset.expression(text, self.name, self.settings)
                )
            except HackdslError:
                return None
            if distribution is None:
                return None
            if distribution.mean is None:
                return [distribution.outcomes.get(row.key.text, Fraction(0)) for row in table.rows]
            odds = RollOdds(distribution)
        return [odds.get_probability(row.ranges) for row in table.rows]


def format_caption(name: str) -> str:
    text = name.replace("_", " ").strip() or name
    return text[:1].upper() + text[1:]


def get_source_text(expr: tree.Expr) -> str:
    return " ".join(expr.span.text.split())


def get_columns(table: Table) -> list[str]:
    records = [row.cell for row in table.rows if isinstance(row.cell, tree.RecordOf)]
    return list(records[0].fields) if len(records) == len(table.rows) else []


def get_cells(cell: tree.Expr, columns: Sequence[str]) -> list[tree.Expr]:
    if columns and isinstance(cell, tree.RecordOf):
        return [cell.fields[column] for column in columns]
    return [cell]


def get_template_parts(cell: tree.Expr) -> Sequence[str | tree.Expr]:
    return cell.parts if isinstance(cell, tree.Template) else (cell,)


def get_rolled_table(expr: tree.Expr, rules: Rules) -> str | None:
    """Return the table's name if `expr` is `roll(table)`, and otherwise None."""
    match expr:
        case tree.Call(callee=tree.Name(name="roll"), args=(tree.Name(name=name),)):
            is_builtin = "roll" not in rules.functions and "roll" not in rules.tables
            return name if is_builtin and name in rules.tables else None
    return None


def get_start_state(rules: Rules) -> str | None:
    return rules.start.text if rules.start else next(iter(rules.states), None)


def iter_statements(plan: Plan) -> Iterator[Statement]:
    """Yield every statement of `plan`, including the tests of its terminators."""
    for block in plan.blocks:
        yield from block.statements
        if block.test:
            yield block.test
