"""Check calls, and the functions and tables that they reference."""

from collections.abc import Iterable, Sequence

from hackdsl.check.expressions import Checker
from hackdsl.check.functions import check_function
from hackdsl.check.library import BUILT_IN, check_built_in, get_param_names
from hackdsl.diagnostics import Span, quote_text
from hackdsl.ir import operations as ops
from hackdsl.ir import types
from hackdsl.ir.slots import NO_USES, Uses
from hackdsl.ir.terms import (
    Apply,
    Call,
    Const,
    Lookup,
    TableDef,
    Term,
    make_error_term,
    make_option,
    make_option_list,
)
from hackdsl.ir.types import Type
from hackdsl.model.definitions import Table
from hackdsl.syntax import tree

_CELL_TYPES = {"text": types.TEXT, "number": types.NUMBER, "truth": types.BOOLEAN}
# Hints for functions that users expect but the library does not have.
_MISSING_FUNCTION_HINTS = {
    "highest": "write `max(dice)`, or `4d6kh3` for the highest three",
    "lowest": "write `min(dice)`, or `4d6kl3` for the lowest three",
    "average": "write `sum(xs) / len(xs)`",
    "mean": "write `sum(xs) / len(xs)`",
    "contains": "write `6 in dice`",
    "unique": "write `[n for n in 1..6 if n in dice]`",
    "random": "write `one_of(1..6)`, or roll dice",
}


def check_call(checker: Checker, call: tree.Call, expected: Type | None) -> Term:
    context, name = checker.context, call.callee.name
    rules = context.rules
    if name in rules.functions:
        context.references[call.callee.span] = rules.functions[name].span
        if check_arity(checker, call, [arg.text for arg in rules.functions[name].args]):
            return _check_function_call(checker, call)
    elif name in rules.tables:
        if check_arity(checker, call, ["row"]):
            return _reject_step_table(checker, check_table_lookup(checker, call))
    elif name == "roll":
        if check_arity(checker, call, ["table"]):
            return _reject_step_table(checker, check_table_roll(checker, call))
    elif name in BUILT_IN:
        if check_arity(checker, call, get_param_names(name, len(call.args))):
            return check_built_in(checker, call, expected)
    elif name in rules.steps:
        message = f"{quote_text(name)} is a step, which gives no value"
        context.report_error("unknown-name", call.callee.span, message, "run it with `do`")
    elif checker.scope.get(name) or name in _MISSING_FUNCTION_HINTS:
        hint = _MISSING_FUNCTION_HINTS.get(
            name, f"to read a part of it, use square brackets: `{name}[...]`"
        )
        message = f"no function or table is called {quote_text(name)}"
        context.report_error("unknown-name", call.callee.span, message, hint)
    else:
        candidates = [*rules.functions, *rules.tables, *BUILT_IN]
        context.report_unknown_name("no function or table", name, call.callee.span, candidates)
    return make_error_term(call.span)


def _reject_step_table(checker: Checker, term: Term) -> Term:
    if isinstance(term, Lookup) and checker.context.rules.tables[term.table.name].gives == "steps":
        message = f"the rows of {quote_text(term.table.name)} are steps, which give no value"
        return checker.context.report_error(
            "wrong-type", term.span, message, f"run one with `do: {term.table.name}`"
        )
    return term


def check_arity(checker: Checker, call: tree.Call, param_names: Sequence[str]) -> bool:
    if len(call.args) == len(param_names) or ("..." in param_names and call.args):
        return True
    name, expected_count = call.callee.name, len(param_names) - ("..." in param_names)
    message = (
        f"{quote_text(name)} takes {expected_count} "
        f"arg{'s' * (expected_count != 1)}, not {len(call.args)}"
    )
    checker.context.report_error(
        "wrong-args", call.span, message, f"write `{name}({', '.join(param_names)})`"
    )
    return False


def _check_function_call(checker: Checker, call: tree.Call) -> Term:
    args = [checker.check_expr(arg) for arg in call.args]
    if not checker.context.check_not_recursive("function", call.callee.name, call.span):
        return make_error_term(call.span)
    function = check_function(checker, call.callee.name, tuple(arg.type for arg in args))
    return Call(function, args, function.value.type, call.span)


def check_table_lookup(checker: Checker, call: tree.Call) -> Term:
    table = check_table(checker, call.callee.name, call.callee.span)
    return Lookup(table, (_check_key(checker, table, call.args[0]),), table.type, call.span)


def _check_key(checker: Checker, table: TableDef, expr: tree.Expr) -> Term:
    key = checker.check_value(expr, names := types.make_option_type(table.row_index_by_name))
    checker.context.charge_work(key.span, len(table.row_index_by_name) // 50)
    if isinstance(key, Const) and key.type.kind == "option":
        return checker.require_options(key, names, f"row of {quote_text(table.name)}")
    if key.type.kind in ("option", "text") and table.row_index_by_name:
        return key
    if len(table.row_index_by_name) < len(table.rows):
        return checker.require_kind(key, "number")
    return checker.require_kind(key, "option", "the name of a row")


def check_table_roll(checker: Checker, call: tree.Call) -> Term:
    context, table_name = checker.context, call.args[0]
    if not isinstance(table_name, tree.Name):
        hint = "dice roll by themselves: write `2d6`, not `roll(2d6)`"
        return context.report_error(
            "wrong-args", table_name.span, "`roll` takes the name of a table", hint
        )
    definition = context.resolve_name(
        "table", table_name.name, table_name.span, context.rules.tables
    )
    if definition is None:
        return make_error_term(call.span)
    table = check_table(checker, table_name.name, table_name.span)
    key = table.roll
    if key is None and (definition.roll or len(table.row_index_by_name) < len(table.rows)):
        message = f"the table {quote_text(table_name.name)} has no dice to roll"
        return context.report_error(
            "no-roll", call.span, message, "give it a line such as `roll: 1d6`"
        )
    if key is None:
        names = make_option_list(table.row_index_by_name, call.span)
        key = Apply(ops.ONE_OF, (names,), names.type.item, call.span)
    return Lookup(table, (key,), table.type, call.span)


def check_table(checker: Checker, name: str, reference_span: Span | None) -> TableDef:
    context = checker.context
    definition = context.rules.tables[name]
    if reference_span:
        context.references[reference_span] = definition.span
    if reference_span and ("table", name) in context.call_stack:
        _record_recursion(checker, context.tables[name], reference_span)
    if name in context.tables:
        return context.tables[name]
    declared_type = _CELL_TYPES.get(definition.gives) if isinstance(definition.gives, str) else None
    table = context.tables[name] = TableDef(
        name, definition.span, definition.rows, declared_type or types.UNKNOWN, NO_USES
    )
    if definition.secret:
        table.secret_slot = context.create_slot(name, "input", types.NONE, definition.span)
        table.secret_slot.audience = frozenset()
    table_checker = checker.create_definition_scope()
    # A table is checked once, so its calls are changed wherever it is first used.
    with (
        context.enter_definition("table", name, definition.span),
        context.use_unchanged_functions(frozenset()),
    ):
        if definition.roll:
            table.roll = _check_key(table_checker, table, definition.roll)
        table.terms = [
            make_option(*row.key) if row.step else _check_cell(table_checker, definition, row.cell)
            for row in definition.rows
        ]
    cell_type = _add_declared_options(checker.unify_types(table.terms, "the first row"), definition)
    if table.is_recursive and cell_type != table.type and cell_type.kind != "unknown":
        message = "only a table of plain text, numbers or truths may roll itself"
        context.report_error("recursion", definition.span, message)
    table.type = cell_type
    table.uses = Uses.merge_all([table.uses, table.compute_uses(table.terms)])
    reads = frozenset(slot.name for slot in table.uses.reads)
    if table.is_recursive and reads != context.inferred.table_reads.get(name, frozenset()):
        context.inferred.table_reads[name] = reads
        context.inferred.changed_span = definition.span
    return table


def _add_declared_options(cell_type: Type, table: Table) -> Type:
    """Widen `cell_type` with the options of a roster's default rows, which stay valid if the rows
    are replaced.
    """
    if cell_type.kind == "record":
        return cell_type._replace(
            components=tuple(
                (name, _widen_options(column_type, table.declared_options.get(name, ())))
                for name, column_type in cell_type.components
            )
        )
    return _widen_options(cell_type, table.declared_options.get("value", ()))


def _widen_options(cell_type: Type, options: Iterable[str]) -> Type:
    return (
        cell_type._replace(names=cell_type.names.union(options))
        if cell_type.kind == "option"
        else cell_type
    )


def _record_recursion(checker: Checker, table: TableDef, span: Span) -> None:
    """Mark `table` as recursive.

    Recursion through a function is an error, as it would overwrite the function's slots.
    """
    context = checker.context
    cycle = context.call_stack[context.call_stack.index(("table", table.name)) :]
    if any(kind in ("function", "change") for kind, _ in cycle):
        context.check_not_recursive("table", table.name, span)
    names = context.inferred.table_reads.get(table.name, frozenset())
    reads = frozenset(slot for name, slot in context.globals.items() if name in names)
    table.is_recursive = True
    table.uses = Uses(reads, reads, rolls_dice=True)


def _check_cell(checker: Checker, definition: Table, cell: tree.Expr) -> Term:
    gives = definition.gives
    default_kind, kinds = (gives, {}) if isinstance(gives, str) else ("text", gives)
    if not isinstance(cell, tree.RecordOf):
        return _check_cell_value(checker, cell, default_kind)
    fields = {
        column: _check_cell_value(checker, expr, kinds.get(column, default_kind))
        for column, expr in cell.fields.items()
    }
    return checker.build_record(fields, cell.span)


def _check_cell_value(checker: Checker, expr: tree.Expr, kind: str) -> Term:
    if kind == "effects" and isinstance(expr, tree.ListOf):
        names = tuple(item.value for item in expr.items if isinstance(item, tree.Literal))
        effect_type = types.make_option_type(checker.context.rules.effects)
        return Const(names, expr.span, types.make_list_type(effect_type))
    is_option_name = kind == "option" and isinstance(expr, tree.Name)
    term = checker.check_value(
        expr, types.make_option_type([expr.span.text]) if is_option_name else None
    )
    if kind == "value" or term.type.kind == "none":
        return term
    return checker.require_kind(term, kind)
