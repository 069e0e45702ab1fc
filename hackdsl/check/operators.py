"""Check operators."""

from hackdsl.check.expressions import Checker, sum_if_pool
from hackdsl.check.subgames.fields import is_subgame_access
from hackdsl.diagnostics import Span, format_list, quote_text, suggest_spelling
from hackdsl.ir import operations as ops
from hackdsl.ir import types
from hackdsl.ir.terms import (
    Apply,
    Const,
    If,
    Load,
    Term,
    make_and,
    make_comparison,
    make_literal,
    make_not,
    make_positive_test,
)
from hackdsl.ir.types import BOOLEAN, NUMBER, TEXT, Type
from hackdsl.syntax import tree


def check_unary(checker: Checker, expr: tree.Unary, expected: Type | None) -> Term:
    if expr.operator == "not":
        return make_not(checker.check_boolean(expr.operand), expr.span)
    operand = checker.check_number(expr.operand)
    if isinstance(operand, Const) and operand.type == NUMBER:
        return make_literal(-operand.value, expr.span)
    return Apply(ops.NEGATE, (operand,), NUMBER, expr.span)


def build_count(items: Term, comparison: str, operand: Term, span: Span) -> Term:
    op = (ops.COUNT_IN_POOL if items.type.kind == "pool" else ops.COUNT)[comparison]
    return Apply(op, (items, operand), NUMBER, span)


def check_binary(checker: Checker, expr: tree.Binary, expected: Type | None) -> Term:
    operator, span = expr.operator, expr.span
    if operator in ("and", "or"):
        left, right = checker.check_boolean(expr.left), checker.check_boolean(expr.right)
        if operator == "and":
            return make_and(left, right, span)
        return If((left, make_literal(True, span), right), BOOLEAN, span)
    if operator in ("+", "-"):
        return _check_additive(checker, expr, expected)
    if operator in ("in", "not in"):
        test = _check_membership(checker, expr)
        return test if operator == "in" else make_not(test, span)
    if operator in ("==", "!="):
        left, right = check_operands(checker, expr)
        left, right = sum_if_pool(left), sum_if_pool(right)
        require_comparable(checker, left, left.type, right)
        return make_comparison(operator, left, right, span)
    numbers = checker.check_number(expr.left), checker.check_number(expr.right)
    if operator == "..":
        return Apply(ops.RANGE, numbers, types.make_list_type(NUMBER), span)
    if operator in ops.ARITHMETIC:
        return Apply(ops.ARITHMETIC[operator], numbers, NUMBER, span)
    return make_comparison(operator, *numbers, span)


def check_operands(checker: Checker, expr: tree.Binary) -> tuple[Term, Term]:
    """Check both operands of `expr`.

    A bare identifier resolves first as an option of the other operand.
    """
    is_membership = expr.operator in ("in", "not in")
    if isinstance(expr.left, tree.Name) and is_subgame_access(checker, expr.right):
        right = checker.check_expr(expr.right)
        return checker.check_expr(expr.left, right.type.item), right
    left = checker.check_expr(expr.left)
    item_type = left.type.item
    right = checker.check_expr(
        expr.right, types.make_list_type(item_type) if is_membership else item_type
    )
    if isinstance(expr.left, tree.Name) and left.type.item.kind != "option":
        left = checker.check_expr(expr.left, right.type.item)
    return left, right


def require_comparable(checker: Checker, left: Term, left_type: Type, right: Term) -> None:
    if types.join_types(left_type, right.type) is None:
        message = f"this compares {left_type.describe()} with {right.type.describe()}"
        hint = "to test each item, write `count(...)`, `any(...)` or `all(...)` around it"
        has_list = "list" in (left_type.kind, right.type.kind)
        checker.context.report_error("wrong-type", right.span, message, hint if has_list else None)
    for variable, constant in ((left, right), (right, left)):
        _check_declared_options(checker, variable, constant)


def _check_declared_options(checker: Checker, variable: Term, constant: Term) -> None:
    """Report each option in `constant` that `variable`, an input or a var with `options`, cannot
    take.
    """
    if (
        not (isinstance(variable, Load) and isinstance(constant, Const))
        or variable.type.kind != "option"
    ):
        return
    slot = variable.slot
    if slot.kind == "input" or (
        slot.kind == "var" and checker.context.rules.get_var(slot.name).options
    ):
        for option in sorted(constant.type.item.names - variable.type.names):
            hint = suggest_spelling(option, variable.type.names)
            hint = hint or f"it is {format_list(sorted(variable.type.names))}"
            message = f"{quote_text(slot.name)} is never {quote_text(option)}"
            checker.context.report_error("unknown-name", constant.span, message, hint)


def _check_membership(checker: Checker, expr: tree.Binary) -> Term:
    left, right = check_operands(checker, expr)
    left = sum_if_pool(left)
    if right.type.kind == "pool":
        matches = build_count(right, "==", checker.require_kind(left, "number"), expr.span)
        if not left.uses.rolls_dice:
            return make_positive_test(matches)
    elif right.type.kind in ("text", "option"):
        if types.join_types(left.type, TEXT) is None:
            checker.require_kind(left, "text")
    elif checker.require_kind(right, "list").type.kind == "list":
        require_comparable(checker, left, types.make_list_type(left.type), right)
    return Apply(ops.IN, (left, right), BOOLEAN, expr.span)


def _check_additive(checker: Checker, expr: tree.Binary, expected: Type | None) -> Term:
    left = checker.check_expr(
        expr.left, expected if expected and expected.kind == "list" else NUMBER
    )
    right = checker.check_expr(expr.right, left.type if left.type.kind == "list" else NUMBER)
    is_addition, span = expr.operator == "+", expr.span
    kinds = {left.type.kind, right.type.kind} - {"none", "unknown"}
    if "list" in kinds and kinds <= {"list", "pool"}:
        left, right = (_sort_if_pool(operand) for operand in (left, right))
        common = checker.unify_types((left, right), "the left side")
        return Apply(ops.CONCAT if is_addition else ops.WITHOUT, (left, right), common, span)
    if is_addition and kinds == {"symbols"}:
        left_operands = left.args if isinstance(left, Apply) and left.op.joins_rolls else (left,)
        return Apply(
            ops.JOIN, (*left_operands, right), checker.unify_types((left, right), "the left"), span
        )
    if is_addition and kinds and kinds <= {"text", "option"}:
        return Apply(ops.CONCAT, (left, right), TEXT, span)
    numbers = [checker.require_kind(sum_if_pool(operand), "number") for operand in (left, right)]
    return Apply(ops.ARITHMETIC[expr.operator], numbers, NUMBER if kinds else left.type, span)


def _sort_if_pool(term: Term) -> Term:
    is_pool = term.type.kind == "pool"
    return Apply(ops.SORT, (term,), types.make_list_type(NUMBER), term.span) if is_pool else term
