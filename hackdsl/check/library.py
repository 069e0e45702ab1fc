"""Check calls to the built-in functions."""

from itertools import chain, repeat

from hackdsl.check.dice_terms import check_dice_in
from hackdsl.check.expressions import Checker, sum_if_pool
from hackdsl.check.operators import build_count, check_operands, require_comparable
from hackdsl.ir import operations as ops
from hackdsl.ir import types
from hackdsl.ir.operations import LIBRARY, Operation
from hackdsl.ir.terms import (
    Apply,
    Each,
    Load,
    MakeRecord,
    Reveal,
    Term,
    make_item_placeholder,
    make_literal,
    make_not,
    make_positive_test,
)
from hackdsl.ir.types import NUMBER, Type
from hackdsl.syntax import tree
from hackdsl.values import NEGATED_COMPARISONS, SWAPPED_COMPARISONS

# These are not in `LIBRARY`, because each checks its argument specially.
_SPECIAL_FORMS = {
    "count": "test",
    "any": "test",
    "all": "test",
    "reveal": "x",
    "sort_by": "key for x in list",
    "dice_in": "x",
    "roll": "table",
}
BUILT_IN = (*LIBRARY, *_SPECIAL_FORMS)


def _select_overload(name: str, arg_count: int) -> Operation:
    overloads = (op for op in LIBRARY[name] if len(op.params or ()) == arg_count)
    return next(overloads, LIBRARY[name][-1])


def get_param_names(name: str, arg_count: int) -> list[str]:
    """Return the documented parameter names of the function `name`. "..." marks it as variadic."""
    return (
        list(_select_overload(name, arg_count).params or ())
        if name in LIBRARY
        else [_SPECIAL_FORMS[name]]
    )


def check_built_in(checker: Checker, call: tree.Call, expected: Type | None) -> Term:
    if call.callee.name not in LIBRARY:
        check = {"reveal": _check_reveal, "sort_by": _check_sort_by, "dice_in": check_dice_in}.get(
            call.callee.name, _check_quantifier
        )
        return check(checker, call, expected)
    op = _select_overload(call.callee.name, len(call.args))
    expected_arg_type = expected if op.result_type == "list" else None
    if op.result_type == "item" and expected:
        expected_arg_type = types.make_list_type(expected)
    params = chain((op.params or {}).values(), repeat("more"))
    args = [
        _check_arg(checker, *pair, expected_arg_type)
        for pair in zip(call.args, params, strict=False)
    ]
    item_type = args[0].type.item
    result_type = (
        item_type
        if op.result_type == "item"
        else types.make_list_type(item_type)
        if op.result_type == "list"
        else op.result_type
    )
    return Apply(op, args, result_type, call.span)


def _check_arg(checker: Checker, arg: tree.Expr, param: str, expected: Type | None) -> Term:
    if param in ("number", "more"):
        return checker.check_number(arg)
    term = checker.check_expr(arg, expected or types.ANY_LIST)
    if param == "sized" and term.type.kind in ("text", "option"):
        return term
    items = checker.to_iterable(term)
    if param == "numbers":
        checker.require_kind(make_item_placeholder(items), "number")
    return items


def _check_reveal(checker: Checker, call: tree.Call, expected: Type | None) -> Term:
    # Reveal only a pool's sum, which is all that text or a var would show.
    term = checker.check_value(call.args[0], expected)
    return Reveal((term,), term.type, call.span)


def _check_sort_by(checker: Checker, call: tree.Call, expected: Type | None) -> Term:
    keys = checker.check_expr(call.args[0])
    if keys.type.kind == "unknown":
        return keys
    if not isinstance(keys, Each):
        message = "`sort_by` takes a key for each item"
        hint = "write `sort_by(1d20 for who in party)`"
        return checker.context.report_error("wrong-args", keys.span, message, hint)
    source, test, key = keys.args
    fields = checker.require_kind(key, "number"), Load(keys.slot, call.span)
    pair_type = types.make_record_type({"key": NUMBER, "item": keys.slot.type})
    pair = MakeRecord(("key", "item"), fields, pair_type, key.span)
    pairs = Each(keys.slot, (source, test, pair), types.make_list_type(pair_type), keys.span)
    return Apply(ops.SORT_BY_KEY, (pairs,), types.make_list_type(keys.slot.type), call.span)


def _check_quantifier(checker: Checker, call: tree.Call, expected: Type | None) -> Term:
    """Lower `count`, `any` or `all` to a count of the items that pass or fail a test."""
    name, span = call.callee.name, call.span
    items, comparison, operand = _check_item_predicate(checker, call.args[0])
    comparison = NEGATED_COMPARISONS[comparison] if name == "all" else comparison
    count = build_count(items, comparison, operand, span)
    if name == "count":
        return count
    return make_positive_test(count) if name == "any" else make_not(make_positive_test(count), span)


def _check_item_predicate(checker: Checker, test: tree.Expr) -> tuple[Term, str, Term]:
    test = tree.strip_groups(test)
    if not (isinstance(test, tree.Binary) and test.operator in NEGATED_COMPARISONS):
        booleans = checker.check_expr(test)
        if booleans.type.item.kind != "truth" and not booleans.type.item.is_wildcard:
            checker.context.report_error(
                "no-test", test.span, "this has no test", _get_missing_test_hint(test)
            )
        elif booleans.type.kind == "truth":
            hint = "write `count(1 < x and x < 5 for x in pool)`"
            checker.context.report_error(
                "no-test", test.span, "this is not a test on each item", hint
            )
        return booleans, "==", make_literal(True, test.span)
    comparison = test.operator
    items, operand = check_operands(checker, test)
    is_reversed = operand.type.kind in ("list", "pool") and items.type.kind not in ("list", "pool")
    if is_reversed and comparison in SWAPPED_COMPARISONS and not items.uses.rolls_dice:
        items, operand, comparison = operand, items, SWAPPED_COMPARISONS[comparison]
    items = checker.to_iterable(items)
    item = make_item_placeholder(items)
    if comparison in ("in", "not in"):
        require_comparable(checker, item, types.make_list_type(item.type), operand)
        return items, comparison, operand
    operand = sum_if_pool(operand)
    if comparison in ("==", "!="):
        require_comparable(checker, item, item.type, operand)
    else:
        checker.require_kind(item, "number")
        checker.require_kind(operand, "number")
    return items, comparison, operand


def _get_missing_test_hint(test: tree.Expr) -> str:
    last_modifier = test.modifiers[-1] if isinstance(test, tree.Roll) and test.modifiers else None
    if last_modifier and last_modifier.amount and last_modifier.kind.startswith("!"):
        dice, _, suffix = test.span.text.rpartition(last_modifier.comparison[0])
        return (
            f"`{last_modifier.comparison[0]}{suffix}` right after `!` says which faces explode; "
            f"for a test, leave a space: `{dice} {last_modifier.comparison} "
            f"{last_modifier.amount.span.text}`"
        )
    return "write a test on each item, as in `count(pool >= 7)`, or `len(...)` to count them all"
