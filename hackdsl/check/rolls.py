"""Check dice rolls."""

from hackdsl.check.dice_warnings import find_dice_warnings
from hackdsl.check.expressions import Checker
from hackdsl.diagnostics import HackdslError
from hackdsl.dice import rolling
from hackdsl.dice.spec import Modifier
from hackdsl.ir import types
from hackdsl.ir.roll_shape import RollShape
from hackdsl.ir.terms import Const, Roll, Term, make_error_term
from hackdsl.ir.types import NUMBER, Type
from hackdsl.syntax import tree
from hackdsl.values import Bag

_FIXED_DICE = {"F": rolling.FUDGE, "%": rolling.PERCENTILE}


def check_roll(checker: Checker, expr: tree.Roll, expected: Type | None) -> Term:
    context = checker.context
    args, die, result_type = [checker.check_number(expr.number)], None, types.POOL
    if expr.die_name:
        named_die = context.resolve_name(
            "die", expr.die_name.name, expr.die_name.span, context.rules.dice
        )
        if named_die is None:
            return make_error_term(expr.span)
        context.references[expr.die_name.span] = named_die.span
        die = named_die.die
        if isinstance(die.faces[0], Bag):
            symbols = (symbol for face in die.faces if isinstance(face, Bag) for symbol, _ in face)
            result_type = Type("symbols", frozenset(symbols))
            if expr.modifiers:
                return context.report_error("bad-dice", expr.span, "symbol dice take no modifiers")
    elif isinstance(expr.sides, tree.Expr):
        args.append(checker.check_number(expr.sides))
    else:
        die = _FIXED_DICE[expr.sides or ""]
    args += [
        checker.check_number(modifier.amount) for modifier in expr.modifiers if modifier.amount
    ]
    modifiers = tuple(
        (Modifier(kind, None, comparison, faces), amount is not None)
        for kind, amount, comparison, faces in expr.modifiers
    )
    term = Roll(RollShape(die, modifiers), args, result_type, expr.span)
    constant_args = [
        arg.value if isinstance(arg, Const) and arg.type == NUMBER else None for arg in args
    ]
    if None not in constant_args[1:]:
        try:
            dice = term.shape.build_dice(
                [1 if constant_args[0] is None else constant_args[0], *constant_args[1:]]
            )
        except HackdslError as error:
            # If the dice count is not constant, the roll may never execute.
            if constant_args[0] is not None:
                return context.report_error(error.code, expr.span, error.message, error.hint)
        else:
            for warning in find_dice_warnings(expr, dice):
                context.report.add(warning)
    return term
