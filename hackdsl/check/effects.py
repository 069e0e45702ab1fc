"""Declare effects as vars, and build the terms that test and store their entries."""

from collections.abc import Iterable

from hackdsl import limits
from hackdsl.check.context import CheckContext, collect_names
from hackdsl.check.expressions import Checker, sum_if_pool
from hackdsl.check.variables import check_var_audience, coerce_for_store, resolve_entry_items
from hackdsl.diagnostics import Report, Span, format_list, quote_text, suggest_spelling
from hackdsl.ir import operations as ops
from hackdsl.ir import types
from hackdsl.ir.constructs import as_entry
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import (
    Apply,
    Const,
    Load,
    MakeRecord,
    Term,
    make_and,
    make_comparison,
    make_error_term,
    make_literal,
)
from hackdsl.ir.types import BOOLEAN, NUMBER
from hackdsl.model.definitions import HOLDER, CallPattern, Rules, Var
from hackdsl.syntax import tree
from hackdsl.values import Record


def order_var_declarations(rules: Rules) -> list[str]:
    """Return the vars and effects in initialisation order.

    A var's `start` may call a changed function, so each effect that reads no var comes first.
    """

    def get_rank(name: str) -> int:
        if name not in rules.effects:
            return 2
        var = rules.vars[name]
        if isinstance(var.start, tree.Literal):
            return 0
        worklist, names = collect_names(var.start), set()
        while worklist:
            if (used := worklist.pop()) not in names:
                names.add(used)
                worklist += collect_names((rules.functions.get(used), rules.tables.get(used)))
        return 1 if names.isdisjoint(rules.vars) else 3

    return sorted(rules.vars, key=get_rank)


def declare_effect(checker: Checker, name: str, var: Var) -> tuple[Slot, Term, None]:
    """Return the slot and initial value of the effect `name`, which has no declared range."""
    context, span, holders = checker.context, var.span, resolve_entry_items(checker, var)
    row_starts = context.rules.effects[name].starts
    for row, start in row_starts.items():
        if row not in holders:
            message = f"{quote_text(row)} cannot hold {quote_text(name)}"
            hint = f"add it to the effect's `each`, at {span.format_location()}"
            context.report_error("bad-value", start.span, message, hint)
    bounds = make_literal(0, span), make_literal(limits.EFFECT_VALUE.maximum, span)

    def check_start(holder: str) -> Term:
        assert var.each
        expr = row_starts.get(holder, var.start)
        is_literal = isinstance(expr, tree.Literal)
        scope = checker if is_literal else checker.bind_alias(var.each.name, holders[holder])
        start = coerce_to_integer(checker, scope.check_expr(expr))
        if isinstance(start, Const) and 0 <= (start.value or 0) <= bounds[1].value:
            return start
        return coerce_for_store(checker, start, NUMBER, bounds)

    keys = context.get_field_order(holders)
    record_type = types.make_record_type(dict.fromkeys(keys, NUMBER))
    starts = {holder: check_start(holder) for holder in holders}
    values = [term.value for key in keys if isinstance(term := starts[key], Const)]
    initial_value: Term = (
        Const(Record([keys, *values]), span, record_type)
        if len(values) == len(keys)
        else MakeRecord(tuple(starts), list(starts.values()), record_type, span)
    )
    slot = context.globals[name] = context.create_slot(name, "var", record_type, span)
    slot.is_effect = True
    context.entry_key_sets.add(frozenset(keys))
    context.effect_holders[name] = holders
    context.bounds[name] = lambda key: bounds
    check_var_audience(checker, slot, var)
    return slot, initial_value, None


def coerce_to_integer(checker: Checker, term: Term) -> Term:
    """Require `term` to be a number, and round it down unless it is always an integer."""
    term = checker.require_kind(sum_if_pool(term), "number")
    return term if _is_integer(term) else Apply(ops.LIBRARY["floor"][0], (term,), NUMBER, term.span)


def _is_integer(term: Term) -> bool:
    if isinstance(term, Const):
        return type(term.value) is int or term.type.kind == "unknown"
    if isinstance(term, Apply) and term.op.signs:
        return all(map(_is_integer, term.args))
    entry = as_entry(term)
    return entry is not None and isinstance(entry[0], Load) and entry[0].slot.is_effect


def get_holder_list(context: CheckContext, effect: str) -> Const:
    holders = context.effect_holders[effect]
    values = tuple(holder.value for holder in holders.values() if isinstance(holder, Const))
    is_numbered = next(iter(holders.values())).type == NUMBER
    item_type = NUMBER if is_numbered else types.make_option_type(holders)
    return Const(values, context.globals[effect].span, types.make_list_type(item_type))


def build_entry_key(slot: Slot, holder: Term) -> Term:
    """Return the key of `holder` in the effect `slot`, given that it is one of the holders."""
    key_type = types.make_option_type(slot.type.fields)
    if holder.type == NUMBER:
        return Apply(ops.AS_NAME, (holder,), key_type, slot.span)
    if holder.type.names <= key_type.names:
        return holder
    names = tuple(sorted(holder.type.names & key_type.names))
    return Apply(
        ops.AMONG, (holder, Const(names, slot.span)), types.make_option_type(names), slot.span
    )


def build_holder_test(
    context: CheckContext, effect: str, holder: Slot, pattern: CallPattern
) -> Term | None:
    """Return a test that the value of `holder` has `effect`, or None if it never can."""
    slot, holders, kind = (
        context.globals[effect],
        get_holder_list(context, effect),
        holder.type.kind,
    )
    span, holder_type = slot.span, holders.type.item
    if kind == "unknown":
        return make_error_term(span)
    if kind not in (holder_type.kind, "none"):
        message = (
            f"`{HOLDER}` is the arg {quote_text(holder.name)}, at {holder.span.format_location()}, "
            f"which is given {holder.type.describe()}"
        )
        hint = f"name the arg that has the effect `{HOLDER}`"
        return context.report_error("wrong-type", pattern.span, message, hint)
    if kind != "number" and holder.type.names.isdisjoint(holder_type.names):
        return None
    value = Load(holder, span)
    is_holder = (
        make_comparison("!=", value, Const(None, span), span)
        if kind == "option" and holder.type.names <= holder_type.names
        else Apply(ops.IN, (value, holders), BOOLEAN, span)
    )
    entry = Apply(ops.ENTRY, (Load(slot, span), build_entry_key(slot, value)), NUMBER, span)
    return make_and(is_holder, make_comparison(">", entry, make_literal(0, span), span), span)


def check_patterns(scenes: Iterable[Rules], report: Report) -> None:
    """Report each pattern that matches no function or step, or has the wrong number of args.

    Scenes share effects, so one match suffices. A library's patterns may match the definitions of
    the files that extend it.
    """
    scenes = list(scenes)
    defined_names = {
        "function": {name for rules in scenes for name in rules.functions},
        "step": {name for rules in scenes for name in rules.steps},
    }
    is_library = not any(rules.states for rules in scenes)
    for rules in scenes:
        for effect in rules.effects.values():
            patterns = [("function", change.pattern) for change in effect.changes]
            for kind, pattern in patterns + [("step", hook.pattern) for hook in effect.hooks]:
                _check_arg_count(rules, kind, pattern, report)
                if not (is_library or pattern.name.text in defined_names[kind]):
                    _report_unmatched(rules, kind, pattern, defined_names[kind], report)


def _find_definition(rules: Rules, kind: str, name: str) -> tuple[Span, list[str]] | None:
    """Return the span and arg names of the function or step `name`."""
    if kind == "function" and (function := rules.functions.get(name)):
        return function.span, [arg.text for arg in function.args]
    if kind == "step" and (named_step := rules.steps.get(name)):
        return named_step.step.span, [arg.text for arg in named_step.args]
    return None


def _check_arg_count(rules: Rules, kind: str, pattern: CallPattern, report: Report) -> None:
    name = pattern.name.text
    match _find_definition(rules, kind, name):
        case (span, args) if len(args) != len(pattern.args):
            message = (
                f"the {kind} {quote_text(name)}, at {span.format_location()}, takes {len(args)} "
                f"arg{'s' * (len(args) != 1)}, not {len(pattern.args)}"
            )
            hint = f"write `{name}({', '.join(args)})`, with `{HOLDER}` for whoever has the effect"
            report.add_error("wrong-args", pattern.span, message, hint)


def _report_unmatched(
    rules: Rules, kind: str, pattern: CallPattern, candidates: set[str], report: Report
) -> None:
    (name, span), other_kind = pattern.name, "step" if kind == "function" else "function"
    if definition := _find_definition(rules, other_kind, name):
        keywords = "`change`" if other_kind == "function" else "`before` or `after`"
        hint = (
            f"it is a {other_kind}, at {definition[0].format_location()}; put it under {keywords}"
        )
    else:
        hint = suggest_spelling(name, candidates) or (
            f"there is {format_list(sorted(candidates), 'and')}"
            if candidates
            else f"define it under `{kind}s`"
        )
    report.add_error("unknown-name", span, f"no {kind} is called {quote_text(name)}", hint)
