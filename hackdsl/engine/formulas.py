"""Evaluate an arithmetic formula that a player wrote from the available numbers."""

from collections import Counter
from collections.abc import Sequence

from hackdsl.diagnostics import MoveError, Source, format_list
from hackdsl.ir.operations import ARITHMETIC
from hackdsl.syntax import tree
from hackdsl.syntax.formulas import parse_formula
from hackdsl.values import Number, Value, format_value


def evaluate_formula(text: str, numbers: Sequence[Number]) -> Number | None:
    """Return the exact value of `text`, or None on division by zero. Raises MoveError."""
    remaining_counts = Counter(numbers)

    def evaluate_node(expr: tree.Expr) -> Value:
        if isinstance(expr, tree.Group):
            return evaluate_node(expr.inner)
        if isinstance(expr, tree.Binary):
            left, right = evaluate_node(expr.left), evaluate_node(expr.right)
            if left is None or right is None or (expr.operator == "/" and right == 0):
                return None
            return ARITHMETIC[expr.operator].function(left, right)
        literal: Value = expr.operand if isinstance(expr, tree.Unary) else expr
        number: Value = literal.value * (-1 if isinstance(expr, tree.Unary) else 1)
        if not remaining_counts[number]:
            cause = (
                "is used more often than you have it"
                if number in remaining_counts
                else "is not yours to use"
            )
            hint = (
                f"use {format_list(map(format_value, numbers), 'and')}, "
                "each at most once and unjoined"
            )
            raise MoveError("bad-formula", f"{format_value(number)} {cause}", expr.span, hint)
        remaining_counts[number] -= 1
        return number

    result: Number | None = evaluate_node(parse_formula(Source("<move>", text), min(numbers) < 0))
    return result
