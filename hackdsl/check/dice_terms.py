"""Check `dice_in(x)`, which is `x` without the fixed numbers that are added to its dice."""

from hackdsl.check.expressions import Checker, sum_if_pool
from hackdsl.ir import operations as ops
from hackdsl.ir.terms import (
    Apply,
    Call,
    FunctionDef,
    If,
    Load,
    Lookup,
    TableDef,
    Term,
    make_literal,
)
from hackdsl.ir.types import NUMBER, Type
from hackdsl.syntax import tree


def check_dice_in(checker: Checker, call: tree.Call, expected: Type | None) -> Term:
    return _ModifierRemover(checker).rewrite_term(checker.check_number(call.args[0]))


class _ModifierRemover:
    def __init__(self, checker: Checker) -> None:
        self._context = checker.context
        self._functions: dict[FunctionDef, FunctionDef] = {}
        self._tables: dict[TableDef, TableDef] = {}

    def rewrite_term(self, term: Term) -> Term:
        """Return the addends of `term` that roll dice, following calls and table lookups."""
        self._context.charge_work(term.span, 1)
        match term:
            case If((test, *arms)):
                return If((test, *map(self.rewrite_term, arms)), NUMBER, term.span)
            case Lookup(table) if not table.is_recursive:
                return Lookup(self._rewrite_table(table), term.args, NUMBER, term.span)
            case Call(function):
                return Call(self._rewrite_function(function), term.args, NUMBER, term.span)
            case Apply() if term.op is ops.SUM and term.args[0].type.kind == "pool":
                return self.rewrite_term(term.args[0])
            case Apply() if term.op in (ops.ADD, ops.SUBTRACT):
                left, right = map(self.rewrite_term, term.args)
                is_fixed = not (right.uses.rolls_dice or right.uses.reads)
                return left if is_fixed else term.with_args((left, right))
            case Load(slot) if slot.kind == "let":
                message = f"`dice_in` cannot roll `{term.span.text}` again, as it is a result"
                hint = "give it the dice, a table's cell, or a function with no `let` for them"
                return self._context.report_error("misplaced-roll", term.span, message, hint)
        return sum_if_pool(term) if term.uses.rolls_dice else make_literal(0, term.span)

    def _rewrite_function(self, function: FunctionDef) -> FunctionDef:
        if function not in self._functions:
            self._functions[function] = function.with_value(self.rewrite_term(function.value))
        return self._functions[function]

    def _rewrite_table(self, table: TableDef) -> TableDef:
        if table not in self._tables:
            cells = list(map(self.rewrite_term, table.terms))
            self._tables[table] = table.with_cells(cells, NUMBER)
        return self._tables[table]
