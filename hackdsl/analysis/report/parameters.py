"""List the inputs, roster cells and held effects of a setup, and apply one-step edits to them.

Edits rewrite the checked plan, so every edited game keeps its slots and block indexes. One learned
policy therefore plays them all.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from hackdsl.analysis.report.results import ParameterKind
from hackdsl.analysis.report.substitution import Substitution
from hackdsl.ir import operations as ops
from hackdsl.ir.domains import Domain
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS
from hackdsl.ir.plan import Plan, collect_statements, find_used_inputs
from hackdsl.ir.slots import NO_USES, Slot
from hackdsl.ir.terms import (
    Apply,
    Const,
    If,
    Load,
    MakeRecord,
    TableDef,
    Term,
    as_constant,
    make_comparison,
    make_literal,
)
from hackdsl.ir.types import NUMBER
from hackdsl.model.definitions import Rules
from hackdsl.runtime.setup import Setup
from hackdsl.values import Value, format_value


class Edit(NamedTuple):
    text: str  # The new value, for display.
    # The new term for each input's slot, cell or effect's start. A subgame has its own of each.
    replacements: tuple[tuple[Term | Slot, Term], ...]


class Parameter(NamedTuple):
    name: str
    kind: ParameterKind
    text: str
    edits: Mapping[str, Edit]  # By direction.


def expand_effect_starts(setup: Setup) -> Setup:
    """Give each holder's start its own term, so that `list_parameters` can refer to it."""
    starts = {slot: value for slot, value in setup.initial_values.items() if slot.is_effect}
    replacements: dict[Term | Slot, Term] = {}
    for statement in collect_statements(setup.plan.blocks):
        slot, term = statement.slot, statement.term
        if slot and slot.is_effect and statement.assigns_start:
            record = starts.get(slot, term.value if isinstance(term, Const) else None)
            if record and any(record[1:]):
                entries = [make_literal(value, term.span) for value in record[1:]]
                replacements[term] = MakeRecord(record[0], entries, term.type, term.span)
    if not replacements:
        return setup
    initial_values = {
        slot: value
        for slot, value in setup.initial_values.items()
        if not (slot in starts and any(value[1:]))
    }
    plan = Substitution(replacements, NO_USES).rewrite_plan(setup.plan)
    return Setup(plan, setup.inputs, initial_values)


def list_parameters(setup: Setup) -> list[Parameter]:
    """`setup` comes from `expand_effect_starts`. What subgames share is one parameter."""
    merged: dict[tuple[str, str, str], Parameter] = {}
    for parameter in [*_iter_inputs(setup), *_iter_effects(setup), *_iter_cells(setup.plan)]:
        key = parameter.kind, parameter.name, parameter.text
        if previous := merged.get(key):
            edits = {
                direction: Edit(text, replacements + previous.edits[direction].replacements)
                for direction, (text, replacements) in parameter.edits.items()
            }
            parameter = parameter._replace(edits=edits)
        merged[key] = parameter
    return [parameter for parameter in merged.values() if parameter.edits]


def _iter_inputs(setup: Setup) -> Iterator[Parameter]:
    for name in find_used_inputs(setup.plan):
        slot, domain = setup.plan.inputs[name]
        edits = {
            direction: Edit(format_value(value), ((slot, Const(value, slot.span, slot.type)),))
            for direction, value in _find_neighbours(domain, setup.inputs[slot]).items()
        }
        yield Parameter(name, "input", format_value(setup.inputs[slot]), edits)


def _find_neighbours(domain: Domain, value: Value) -> dict[str, Value]:
    """Return the allowed values one step from `value`. Options are in written order."""
    steps = {"down": -1, "up": 1}
    choices = (False, True) if domain.type.kind == "truth" else domain.choices
    if value is None or (choices is None and domain.type.kind != "number"):
        return {}
    if choices is not None:
        choices = tuple(sorted(choices)) if domain.type.kind == "number" else choices
        indexes = {direction: choices.index(value) + step for direction, step in steps.items()}
        return {key: choices[index] for key, index in indexes.items() if 0 <= index < len(choices)}
    values = {direction: value + step * (domain.step or 1) for direction, step in steps.items()}
    return {
        direction: number
        for direction, number in values.items()
        if not domain.range or domain.range[0] <= number <= domain.range[1]
    }


def _iter_effects(setup: Setup) -> Iterator[Parameter]:
    evaluate, constants = setup.make_evaluator(), setup.compute_constants()
    for statement in collect_statements(setup.plan.blocks):
        slot, record = statement.slot, statement.term
        if not (slot and slot.is_effect and statement.assigns_start):
            continue
        if slot in setup.initial_values or not isinstance(record, MakeRecord):
            continue
        for holder, term in zip(record.names, record.args, strict=True):
            if term.uses.rolls_dice or not term.uses.reads <= constants.keys():
                continue
            try:
                start = evaluate(term, constants)
            except EVALUATION_ERRORS:
                continue
            values = {"removed": 0, "down": start - 1, "up": start + 1} if start else {}
            edits = {value: _make_constant_edit(term, value) for value in values.values()}
            name = f"{slot.name.rpartition('.')[2]}.{holder}"
            yield Parameter(
                name, "effect", str(start), {key: edits[value] for key, value in values.items()}
            )


def _make_constant_edit(term: Term, value: Value) -> Edit:
    return Edit(format_value(value), ((term, make_literal(value, term.span)),))


def _iter_rosters(plan: Plan) -> Iterator[tuple[str, TableDef]]:
    rules_by_prefix: dict[str, Rules] = {"": plan.rules}
    rules_by_prefix |= {f"{name}.": subgame.rules for name, subgame in plan.subgames.items()}
    for prefix, rules in rules_by_prefix.items():
        for name, table in rules.tables.items():
            if table.ask is not None and prefix + name in plan.tables:
                yield name, plan.tables[prefix + name]


def _iter_cells(plan: Plan) -> Iterator[Parameter]:
    for roster, table in _iter_rosters(plan):
        for row, term in zip(table.rows, table.terms, strict=False):
            prefix = f"{roster}.{row.key.text}"
            if isinstance(term, MakeRecord):
                for column, cell in zip(term.names, term.args, strict=True):
                    yield _describe_cell(f"{prefix}.{column}", cell)
            else:
                yield _describe_cell(prefix, term)


def _describe_cell(name: str, cell: Term) -> Parameter:
    constant, edits = as_constant(cell), {}
    text = format_value(constant.value) if constant else " ".join(cell.span.text.split())
    if constant and type(constant.value) is bool:
        edits["down" if constant.value else "up"] = _make_constant_edit(cell, not constant.value)
    for direction, step in (("down", -1), ("up", 1)) if cell.type.kind == "number" else ():
        if constant is None:
            total = Apply(ops.ADD, (cell, make_literal(step, cell.span)), NUMBER, cell.span)
            edits[direction] = Edit(f"{text} {'+' if step > 0 else '-'} 1", ((cell, total),))
        elif constant.value is not None:
            edits[direction] = _make_constant_edit(cell, constant.value + step)
    return Parameter(name, "cell", text, edits)


def apply_edit(setup: Setup, edit: Edit) -> Setup:
    inputs = {
        key: term.value
        for key, term in edit.replacements
        if isinstance(key, Slot) and isinstance(term, Const)
    }
    if inputs:
        return setup._replace(inputs={**setup.inputs, **inputs})
    plan = Substitution(dict(edit.replacements), NO_USES).rewrite_plan(setup.plan)
    return setup._replace(plan=plan)


def apply_selectable_edits(setup: Setup, edits: Sequence[Edit], selector: Slot) -> Setup:
    """Apply each of `edits` only in games where `selector` holds its index, counted from 1."""
    replacements: dict[Term | Slot, Term] = {}
    selection = Load(selector, selector.span)
    for number, key, term in _iter_numbered_replacements(edits):
        original = key if isinstance(key, Term) else Load(key, key.span)
        test = make_comparison("==", selection, make_literal(number, term.span), term.span)
        arms = term, replacements.get(key, original)
        replacements[key] = If((test, *arms), original.type, original.span)
    return setup._replace(plan=Substitution(replacements, selection.uses).rewrite_plan(setup.plan))


def _iter_numbered_replacements(edits: Iterable[Edit]) -> Iterator[tuple[int, Term | Slot, Term]]:
    for number, edit in enumerate(edits, 1):
        for key, term in edit.replacements:
            yield number, key, term
