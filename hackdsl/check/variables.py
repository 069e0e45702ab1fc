"""Declare a var: its type, bounds and initial value."""

from collections.abc import Callable

from hackdsl.check.context import Bounds, collect_names
from hackdsl.check.expressions import Checker, sum_if_pool
from hackdsl.diagnostics import quote_text
from hackdsl.ir import operations as ops
from hackdsl.ir import types
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import (
    Apply,
    MakeRecord,
    Term,
    as_constant,
    make_error_term,
    make_literal,
    make_option,
)
from hackdsl.ir.types import NUMBER, Type
from hackdsl.model.definitions import GM, Var
from hackdsl.syntax import tree
from hackdsl.values import format_value


def declare_var(checker: Checker, name: str, var: Var) -> tuple[Slot, Term, Bounds | None]:
    """Return the slot, initial value and bounds of `var`.

    Bounds that differ between entries are records.
    """
    context, items = checker.context, resolve_entry_items(checker, var)
    declared_type = types.make_option_type(var.options) if var.options else None
    ranges, starts = {}, {}
    for key in items or [""]:
        entry_checker = checker.bind_alias(var.each.name, items[key]) if var.each else checker
        ranges[key] = _check_bounds(entry_checker, var)
        start = entry_checker.check_expr(var.start, declared_type)
        starts[key] = (
            require_var_options(checker, name, start, declared_type) if declared_type else start
        )
    value_type = declared_type or (
        NUMBER if var.range else checker.unify_types([*starts.values()], "the first")
    )
    var_type = (
        types.make_record_type(dict.fromkeys(context.get_field_order(items), value_type))
        if items
        else value_type
    )
    var_type = (
        types.join_types(var_type, context.inferred.var_types.get(name, var_type)) or var_type
    )
    value_type = var_type.components[0][1] if items else var_type
    initial_values = [
        coerce_for_store(checker, start, value_type, ranges[key]) for key, start in starts.items()
    ]
    initial_value = (
        MakeRecord(tuple(items), initial_values, var_type, initial_values[0].span)
        if items
        else initial_values[0]
    )
    slot = context.globals[name] = context.create_slot(name, "var", var_type, var.span)
    if items:
        context.entry_key_sets.add(frozenset(items))
    context.bounds[name] = _make_bounds_lookup(checker, var, items, next(iter(ranges.values())))
    check_var_audience(checker, slot, var)
    return (
        slot,
        initial_value,
        _combine_entry_bounds(checker, {key: bounds for key, bounds in ranges.items() if bounds}),
    )


def resolve_entry_items(checker: Checker, var: Var) -> dict[str, Term]:
    """Return the items of the `each` of `var`, by entry name."""
    if var.each is None:
        return {
            seat: make_option(seat, var.span)
            for seat in checker.context.rules.seats
            if var.each_seat
        }
    source = checker.check_option_list(var.each.value)
    constant, kind = as_constant(source), source.type.item.kind
    if constant and constant.value and kind in ("option", "number"):
        return {format_value(value): make_literal(value, source.span) for value in constant.value}
    if source.type.kind != "unknown":
        message = "`each` needs names or numbers that are known before play"
        hint = "name a table or write a list; or else start from `[... for x in ...]`"
        checker.context.report_error("wrong-type", source.span, message, hint)
    return {"?": make_error_term(source.span)}


def _make_bounds_lookup(
    checker: Checker, var: Var, items: dict[str, Term], shared_bounds: Bounds | None
) -> Callable[[Term], Bounds | None]:
    """Return a function from an entry's key to its bounds, which are rechecked only if they read
    the key.
    """
    if var.each is None or var.each.name.text not in collect_names(var.range):
        return lambda key: shared_bounds
    name, is_numbered = var.each.name, next(iter(items.values())).type == NUMBER

    def get_bounds(key: Term) -> Bounds | None:
        item = Apply(ops.AS_NUMBER, (key,), NUMBER, key.span) if is_numbered else key
        return _check_bounds(checker.bind_alias(name, item), var)

    return get_bounds


def check_var_audience(checker: Checker, slot: Slot, var: Var) -> None:
    if var.seen_by is None:
        return
    seats, loop_variable = checker.context.seat_type.names, var.each and var.each.name.text
    slot.audience = frozenset(viewer.text for viewer in var.seen_by) - {GM, loop_variable}
    slot.has_per_seat_entries = any(viewer.text == loop_variable for viewer in var.seen_by)
    for text, span in var.seen_by:
        if text not in seats and text != loop_variable:
            checker.context.report_unknown_name("no seat", text, span, seats)


def _combine_entry_bounds(checker: Checker, ranges: dict[str, Bounds]) -> Bounds | None:
    if (
        len(
            {(low.get_structural_key(), high.get_structural_key()) for low, high in ranges.values()}
        )
        < 2
    ):
        return next(iter(ranges.values()), None)
    low, high = ({key: bounds[index] for key, bounds in ranges.items()} for index in (0, 1))
    span = next(iter(low.values())).span
    return checker.build_record(low, span), checker.build_record(high, span)


def _check_bounds(checker: Checker, var: Var) -> Bounds | None:
    if var.range is None or isinstance(var.range, tree.Invalid):
        return None
    if not (isinstance(var.range, tree.Binary) and var.range.operator == ".."):
        checker.context.report_error("wrong-type", var.range.span, "a range is written as `0..6`")
        return None
    low, high = checker.check_number(var.range.left), checker.check_number(var.range.right)
    return checker.require_no_rolls(low, "a range"), checker.require_no_rolls(high, "a range")


def require_var_options(checker: Checker, name: str, term: Term, declared_type: Type) -> Term:
    if term.type.kind == "none":
        return term
    return checker.require_options(term, declared_type, f"option of {quote_text(name)}")


def coerce_for_store(checker: Checker, term: Term, value_type: Type, bounds: Bounds | None) -> Term:
    """Convert `term` for storage in a var of `value_type`: sum a pool and apply `bounds`."""
    term = term if value_type.kind in ("pool", "none") else sum_if_pool(term)
    if bounds is None or term.type.kind == "none":
        return term
    return Apply(
        ops.WITHIN_RANGE, (checker.require_kind(term, "number"), *bounds), NUMBER, term.span
    )
