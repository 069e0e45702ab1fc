"""Emit the start of a subgame: its inputs and vars, from settings and carried values.

In increasing precedence, a value comes from its default, `with`, `after`, the subgame's own
previous game, and `set`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from hackdsl.check.builder import BlockBuilder
from hackdsl.check.context import CheckContext
from hackdsl.check.expressions import sum_if_pool
from hackdsl.check.subgames.instance import CallSite, SubgameInstance
from hackdsl.diagnostics import Diagnostic, quote_text
from hackdsl.ir import operations as ops
from hackdsl.ir import types
from hackdsl.ir.constructs import as_range_clamp
from hackdsl.ir.domains import Domain, match_name
from hackdsl.ir.plan import DeadEnd, Statement, Variable, collect_statements
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import (
    Apply,
    Const,
    Field,
    If,
    Load,
    MakeRecord,
    Reveal,
    Term,
    make_and,
    make_comparison,
    make_literal,
    make_none_test,
    make_not,
)
from hackdsl.ir.types import BOOLEAN, NUMBER, Type
from hackdsl.model.definitions import Var
from hackdsl.values import Value


class _Carry(NamedTuple):
    source: SubgameInstance
    name: str  # The var of `source`.
    value: Term
    definition: Var


class StartEmitter:
    def __init__(
        self,
        context: CheckContext,
        builder: BlockBuilder,
        instance: SubgameInstance,
        can_restart: bool,
    ) -> None:
        self._context, self._builder, self._instance = context, builder, instance
        self._span = instance.definition.span
        after = instance.definition.after
        self._predecessor = context.subgames.get(after.text) if after else None
        self._site_inputs = {name for site in instance.call_sites for name in site.inputs}
        self.fixed_inputs: dict[Slot, Term] = {}
        self._carries: dict[str, list[_Carry]] = {}  # By target, in increasing precedence.
        for source in filter(None, (self._predecessor, instance if can_restart else None)):
            for target, carry in self._iter_carries(source):
                self._carries.setdefault(target, []).append(carry)

    def _iter_carries(self, source: SubgameInstance) -> Iterator[tuple[str, _Carry]]:
        plan = self._instance.plan
        for name, var in source.plan.rules.vars.items():
            target = var.carry.text if var.carry else ""
            if (
                name not in source.plan.vars
                or (target not in plan.vars and target not in self._instance.setup.used_inputs)
                or (target, None) in self._instance.setup.overridden
                or (source is self._instance and self._is_copy_of_input(name, target))
            ):
                continue
            value: Term = Load(source.fields[name], var.span)
            namesake = plan.rules.vars.get(name)
            is_inferable = target in plan.inputs and name in source.setup.inferable_vars
            if var.reveals_carry or (namesake and namesake.reveals_carry) or is_inferable:
                value = Reveal((value,), value.type, value.span)
            yield target, _Carry(source, name, value, var)

    def _is_copy_of_input(self, name: str, target: str) -> bool:
        """Return whether the var `name` only ever holds the input `target`, which is constant."""
        plan = self._instance.plan
        if target not in plan.inputs or target in self._site_inputs:
            return False
        slot, start = plan.vars[name].slot, plan.vars[name].initialiser.term
        stores = [item for item in collect_statements(plan.blocks) if item.slot is slot]
        return len(stores) == 1 and isinstance(start, Load) and start.slot is plan.inputs[target][0]

    def emit_site_start(self, site: CallSite) -> None:
        """Emit the part of a start that differs between call sites."""
        instance = self._instance
        if predecessor := self._predecessor:
            message = (
                f"the subgame {quote_text(instance.name)} starts before "
                f"{quote_text(predecessor.name)} has ended, "
                f"which it comes `after` ({self._span.format_location()})"
            )
            hint = f"play it only when `{predecessor.name}.outcome != none`"
            has_ended = _make_presence_test(Load(predecessor.outcome_slot, site.span))
            self._emit_assertion(has_ended, Diagnostic("not-over", message, site.span, hint))
        # `set` may read the subgame's vars, but never its inputs, so the order is free.
        for name in dict.fromkeys([*site.inputs, *sorted(self._site_inputs)]):
            self._emit_input(name, site.inputs.get(name), len(instance.call_sites) == 1)

    def emit_shared_start(self) -> dict[str, Variable]:
        """Emit the remaining inputs, and rewrite the initialisers. Return the vars."""
        instance, builder = self._instance, self._builder
        for name in instance.plan.inputs:
            if name not in self._site_inputs:
                self._emit_input(name, None, True)
        builder.emit_store(instance.outcome_slot, Const(None, self._span), self._span)
        variables = {}
        for name, var in instance.plan.vars.items():
            # Another initialiser may overwrite a source before this one runs.
            carries = [
                carry._replace(value=builder.store_in_temporary(carry.value))
                if carry.source is instance and carry.name != name
                else carry
                for carry in self._carries.get(name, ())
            ]
            statement = var.initialiser
            if name in instance.setup.starts:
                statement.term = _replace_start(statement.term, instance.setup.starts[name])
            # Analyses of the first start must not see the carried values.
            first_start = Statement(var.slot, statement.term, statement.span, None)
            if carries:
                statement.term = self._apply_carries(name, var, carries)
            variables[var.slot.name] = var._replace(
                initialiser=first_start if carries else statement,
                domain=var.domain._replace(name=var.slot.name, type=var.slot.type),
            )
        return variables

    def _emit_input(self, name: str, term: Term | None, is_only_store: bool) -> None:
        slot, domain = self._instance.plan.inputs[name]
        carries = self._carries.get(name, [])
        if term is None:
            term = Const(self._instance.setup.inputs[name], slot.span, slot.type)
        else:
            carries = []
        is_validated = isinstance(term, Const) and not carries
        if isinstance(term, Const):
            # An input is public, so a secret that copies it does not hold a typed-in value.
            term = Reveal((term,), term.type, term.span)
        for carry in carries:
            value = self._coerce_carry(carry, carry.value, slot, slot.type)
            term = If((_make_presence_test(value), value, term), slot.type, value.span)
        is_constant = not term.uses.rolls_dice and all(
            source.kind == "input" for source in term.uses.reads
        )
        slot.kind = "let" if is_constant and is_only_store else "local"
        self._builder.emit_store(slot, term, term.span)
        if slot.kind == "let":
            self.fixed_inputs[slot] = term
        if not is_validated:
            message = (
                f"the input {quote_text(slot.name)} ({slot.span.format_location()}) "
                f"must be {domain.describe()}"
            )
            test = _make_domain_test(Load(slot, term.span), domain)
            self._emit_assertion(test, Diagnostic("bad-value", message, term.span))

    def _emit_assertion(self, test: Term, failure: Diagnostic) -> None:
        failure_block = self._builder.create_block()
        failure_block.terminator = DeadEnd(None, failure)
        self._builder.emit_guard(test, failure_block)

    def _apply_carries(self, name: str, var: Variable, carries: list[_Carry]) -> Term:
        slot, start = var.slot, var.initialiser.term
        if not self._instance.plan.rules.get_var(name).has_entries:
            for carry in carries:
                value = self._coerce_carry(carry, carry.value, slot, slot.type)
                slot.type = types.join_types(slot.type, value.type) or slot.type
                start = _override_start(start, _make_presence_test(value), value, slot.type)
            return start
        entries, entry_type = _split_record(start), slot.type.components[0][1]
        for carry in carries:
            source_keys = carry.value.type.fields.keys() - carry.source.plan.rules.transient_rows
            if carry.value.type.kind != "record":
                self._coerce_carry(carry, carry.value, slot, slot.type)
            for key, entry in entries.items():
                source_key = match_name(key, source_keys)
                if source_key is None or (name, key) in self._instance.setup.overridden:
                    continue
                field_type = carry.value.type.fields[source_key]
                field = Field(source_key, (carry.value,), field_type, carry.value.span)
                value = self._coerce_carry(carry, field, slot, entry_type)
                entry_type = types.join_types(entry_type, value.type) or entry_type
                entries[key] = _override_start(entry, _make_presence_test(value), value, entry_type)
        slot.type = types.make_record_type(dict.fromkeys(slot.type.fields, entry_type))
        return MakeRecord(tuple(entries), list(entries.values()), slot.type, start.span)

    def _coerce_carry(self, carry: _Carry, value: Term, target: Slot, target_type: Type) -> Term:
        """Convert the carried `value` for storage in `target`, or in one of its entries."""
        span = value.span
        if value.type.kind == "pool" and target_type == NUMBER:
            return If((make_none_test(value), Const(None, span), sum_if_pool(value)), NUMBER, span)
        if types.join_types(target_type, value.type) is None:
            message = (
                f"{quote_text(f'{carry.source.name}.{carry.name}')} "
                f"({carry.definition.span.format_location()}) carries {value.type.describe()} into "
                f"{quote_text(target.name)} ({target.span.format_location()}), "
                f"which holds {target_type.describe()}"
            )
            return self._context.report_error("wrong-type", self._span, message)
        if target_type.kind == "option" and not value.type.names <= target_type.names:
            options = Const(tuple(sorted(target_type.names)), span)
            narrowed = Apply(ops.AMONG, (value, options), target_type, span)
            return If((make_none_test(value), Const(None, span), narrowed), target_type, span)
        return value


def _make_presence_test(term: Term) -> Term:
    return make_not(make_none_test(term), term.span)


def _make_domain_test(value: Term, domain: Domain) -> Term:
    span = value.span
    if domain.choices is not None:
        choices = Const(domain.choices, span, types.make_list_type(domain.type))
        return Apply(ops.IN, (value, choices), BOOLEAN, span)
    test = _make_presence_test(value)
    low, high = (make_literal(bound, span) for bound in domain.range or (0, 0))
    if domain.range:
        test = make_and(test, make_comparison(">=", value, low, span), span)
        test = make_and(test, make_comparison("<=", value, high, span), span)
    if domain.step:
        offset = Apply(ops.ARITHMETIC["-"], (value, low), NUMBER, span)
        step = make_literal(domain.step, span)
        remainder = Apply(ops.ARITHMETIC["%"], (offset, step), NUMBER, span)
        test = make_and(test, make_comparison("==", remainder, make_literal(0, span), span), span)
    return test


def _override_start(start: Term, test: Term | None, value: Term, value_type: Type) -> Term:
    """Return `start` with `value` in its place if `test` holds or is None. Bounds still apply."""
    if clamp := as_range_clamp(start):
        return start.with_args((_override_start(clamp[0], test, value, value_type), *clamp[1:]))
    return If((test, value, start), value_type, start.span) if test else value


def _replace_start(start: Term, value: Value) -> Term:
    """Return the initialiser `start` with the constant `value`. Bounds still apply."""
    if isinstance(start, MakeRecord) and value is not None:
        fields = value.to_dict()
        return start.with_args(
            [_replace_start(term, fields[name]) for name, term in _split_record(start).items()]
        )
    return _override_start(start, None, Const(value, start.span, start.type), start.type)


def _split_record(record: Term) -> dict[str, Term]:
    if isinstance(record, MakeRecord):
        return dict(zip(record.names, record.args, strict=True))
    fields = record.type.fields
    return {name: Field(name, (record,), fields[name], record.span) for name in fields}
