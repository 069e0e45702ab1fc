"""Check assignments, and infer each var's type from the values assigned to it."""

from hackdsl.check.effects import coerce_to_integer
from hackdsl.check.expressions import Checker
from hackdsl.check.variables import coerce_for_store, require_var_options
from hackdsl.diagnostics import quote_text
from hackdsl.ir import operations as ops
from hackdsl.ir import types
from hackdsl.ir.constructs import as_subscript
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Apply, Const, Load, Term
from hackdsl.ir.types import NUMBER, Type
from hackdsl.model.definitions import Assignment
from hackdsl.syntax import tree

# The (container, key) pairs that lead to an element of a var, innermost first.
_AccessPath = list[tuple[Term, ...]]


def check_assignment(checker: Checker, assignment: Assignment) -> tuple[Slot, Term] | None:
    """Return the slot that `assignment` writes and a term for its entire new value."""
    context = checker.context
    slot = _resolve_target_var(checker, assignment.target)
    if slot is None:
        checker.check_expr(assignment.value)
        return None
    var = context.rules.vars[slot.name]
    target = checker.require_no_rolls(
        checker.check_expr(assignment.target), "the left side of `set`"
    )
    value = checker.check_expr(assignment.value, target.type)
    has_entries = var.has_entries
    is_complete_value = isinstance(target, Load) != has_entries
    if target.type.kind == "unknown":
        return None
    if (path := _get_access_path(target)) is None:
        context.report_error("bad-target", target.span, "this part of a var cannot be set")
        return None
    if slot.is_effect and not is_complete_value:
        message = f"the effect {quote_text(slot.name)} is set for one holder at a time"
        context.report_error("bad-target", target.span, message, f"write `{slot.name}[who]`")
        return None
    if slot.is_effect:
        value = coerce_to_integer(checker, value)
    if var.options and is_complete_value:
        value = require_var_options(checker, slot.name, value, target.type)
    bounds = (
        context.bounds[slot.name](path[0][1] if path else target) if is_complete_value else None
    )
    if bounds and _is_likely_decrement(value, bounds[0]):
        name, amount = assignment.target.span.text, value.span.text[1:].strip()
        message = f"this sets {quote_text(name)} to the bottom of its range, and does not subtract"
        subtraction_hint = f"to subtract, write `{name} - {amount}`"
        context.report.add_warning("bad-value", value.span, message, subtraction_hint)
    is_pool, value = (
        value.type.kind == "pool",
        coerce_for_store(checker, value, target.type, bounds),
    )
    required_type = _infer_container_type(path, value.type, has_entries)
    widened_type = types.join_types(
        context.inferred.var_types.get(slot.name, slot.type), required_type
    )
    if widened_type is None:
        message = f"this is {value.type.describe()}, but {quote_text(target.span.text)} holds "
        hint = None
        if not is_complete_value:
            hint = f"name the {'entry' if var.each else 'seat'}, as in `{slot.name}[me]`"
        elif is_pool and target.type.kind == "list":
            hint = f"to keep the faces, write `sort({value.span.text})`"
        context.report_error("wrong-type", value.span, message + target.type.describe(), hint)
    elif widened_type != slot.type and value.type.kind != "unknown":
        context.inferred.var_types[slot.name] = widened_type
        context.inferred.changed_span = value.span
    for container, key in path:
        op = ops.WITH_ENTRY if key.type.kind == "option" else ops.WITH_INDEX
        value = Apply(op, (container, key, value), container.type, value.span)
    return slot, value


def _is_likely_decrement(value: Term, lower_bound: Term) -> bool:
    """Return whether `value` is a negative literal, as in `gold: -1`, and `lower_bound` is at least
    0.
    """
    numbers = [
        term.value
        for term in (value, lower_bound)
        if isinstance(term, Const) and term.type == NUMBER
    ]
    return len(numbers) == 2 and numbers[0] < 0 <= numbers[1] and value.span.text[0] == "-"


def _get_access_path(target: Term) -> _AccessPath | None:
    """Return the access path of `target`, or None if it is not a var or an element of one."""
    path = []
    while access := as_subscript(target):
        path.append(access)
        target = access[0]
    return path if isinstance(target, Load) else None


def _infer_container_type(path: _AccessPath, value_type: Type, has_entries: bool) -> Type:
    """Return the type that the var needs for the element at `path` to have `value_type`."""
    for container, key in path:
        if container.type.kind != "record":
            value_type = types.make_list_type(value_type)
        else:
            updates_all_entries = has_entries and isinstance(container, Load)
            fields, names = container.type.components, key.type.names
            value_type = types.make_record_type(
                {
                    field_name: value_type
                    if updates_all_entries or field_name in names
                    else field_type
                    for field_name, field_type in fields
                }
            )
    return value_type


def _get_root_target(target: tree.Expr) -> tree.Expr:
    while isinstance(target, tree.Index | tree.Field):
        target = target.target
    return target


def _resolve_target_var(checker: Checker, target: tree.Expr) -> Slot | None:
    context, target = checker.context, _get_root_target(target)
    if not isinstance(target, tree.Name):
        if not isinstance(target, tree.Invalid):
            context.report_error("bad-target", target.span, "`set` needs the name of a var here")
        return None
    slot, name = checker.scope.get(target.name), quote_text(target.name)
    if slot is None and target.name in context.rules.subgames:
        message = f"{name} is a subgame, whose vars only its own rules change"
        hint = "give it an input, with `play: {subgame: NAME, set: {INPUT: VALUE}}`"
        context.report_error("bad-target", target.span, message, hint)
    elif slot is None:
        context.report_unknown_name("no var", target.name, target.span, context.rules.vars)
    elif slot.kind == "input":
        hint = f"add a var that starts from it, as in `current_{slot.name}: {slot.name}`"
        context.report_error(
            "bad-target", target.span, f"{name} is an input, which never changes", hint
        )
    elif slot.kind != "var":
        hint = "declare it under `vars`, or give one of the two another name"
        context.report_error("bad-target", target.span, f"{name} is a `let` or an arg here", hint)
    return slot if slot and slot.kind == "var" else None
