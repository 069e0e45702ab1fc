"""Check index and field access on lists, records and table rows."""

from hackdsl.check.expressions import Checker
from hackdsl.check.subgames.fields import check_subgame_field
from hackdsl.diagnostics import Span, format_list, quote_text, suggest_spelling
from hackdsl.ir import operations as ops
from hackdsl.ir import types
from hackdsl.ir.constructs import as_range
from hackdsl.ir.terms import (
    Apply,
    Call,
    Const,
    Field,
    FunctionDef,
    If,
    Lookup,
    MakeRecord,
    TableDef,
    Term,
    make_comparison,
    make_length,
    make_option,
)
from hackdsl.ir.types import NUMBER, TEXT, Type
from hackdsl.syntax import tree
from hackdsl.values import format_value

_MAX_COLUMNS = 50  # Each column adds one level of nesting.


def check_index(checker: Checker, expr: tree.Index, expected: Type | None) -> Term:
    target = checker.check_expr(expr.target)
    target_type = target.type
    if target_type.kind == "record":
        key, fields = (
            _check_entry_key(checker, expr.index, types.make_option_type(target_type.fields)),
            target_type.fields,
        )
        checker.context.charge_work(expr.span, len(fields) // 10)
        field_terms = [
            Const(None, expr.span, field_type)
            for field_type in {fields[name] for name in key.type.names}
        ]
        common = checker.unify_types(field_terms, "another field") if field_terms else types.UNKNOWN
        column = _project_dynamic_column(checker, target, key, common, expr.span)
        return column or Apply(ops.ENTRY, (target, key), common, expr.span)
    if target_type.kind == "pool":
        message = "a pool of dice has no order"
        hint = "write `sort(pool)[0]`; a label, as in `1d6[fire]`, must be left out"
        return checker.context.report_error("wrong-type", expr.span, message, hint)
    is_text = target_type.kind in ("text", "option")
    if not is_text:
        target = checker.require_kind(target, "list")
    index = checker.check_value(expr.index)
    is_range = as_range(index) is not None
    if is_range and _is_negative(index.args[1]) and not _is_negative(index.args[0]):
        if target.uses.rolls_dice:
            return checker.context.report_error(
                "misplaced-roll", expr.span, "name this list in a `let` first"
            )
        end = Apply(ops.ADD, (make_length(target), index.args[1]), NUMBER, expr.span)
        index = index.with_args((index.args[0], end))
    if is_range:
        return Apply(ops.SLICE, (target, *index.args), TEXT if is_text else target.type, expr.span)
    if index.type.kind == "list" and index.type.item.kind in ("number", "none"):
        return Apply(ops.PART, (target, index), TEXT if is_text else target.type, expr.span)
    item_type = TEXT if is_text else target.type.item
    return Apply(ops.INDEX, (target, checker.require_kind(index, "number")), item_type, expr.span)


def _check_entry_key(checker: Checker, expr: tree.Expr, key_type: Type) -> Term:
    if not all(name.lstrip("-").isdigit() for name in key_type.names):
        return checker.check_option(expr, key_type, "field or seat here")
    key = checker.check_value(expr, key_type)
    if key.type.kind == "number":
        key = (
            make_option(format_value(key.value), key.span)
            if isinstance(key, Const)
            else Apply(ops.AS_NAME, (key,), key_type, key.span)
        )
    return checker.require_options(key, key_type, "entry here")


def _is_negative(term: Term) -> bool:
    return bool(isinstance(term, Const) and term.type == NUMBER and term.value < 0)


def check_field(checker: Checker, expr: tree.Field, expected: Type | None) -> Term:
    if checker.context.rules.subgames and (term := check_subgame_field(checker, expr)):
        return term
    if hint := _get_column_access_hint(checker, expr):
        message = "this is not the way to read a column of a table"
        return checker.context.report_error("wrong-type", expr.span, message, hint)
    target, name = checker.check_expr(expr.target), expr.field.name
    target_type = target.type
    if target_type.kind == "symbols":
        dice = checker.context.rules.dice.values()
        faces = [face for named_die in dice for face in named_die.die.faces[:1000]]
        symbols = {symbol for face in faces if isinstance(face, tuple) for symbol, _ in face}
        if name not in target_type.names | symbols:
            return checker.context.report_unknown_name("no symbol", name, expr.field.span, symbols)
        return Apply(ops.SYMBOL, (target, make_option(name, expr.field.span)), NUMBER, expr.span)
    target_type = checker.require_kind(target, "record").type
    checker.context.charge_work(expr.span, len(target_type.components) // 10)
    if target_type.is_wildcard:
        return Field(name, (target,), target_type, expr.span)
    if name not in target_type.fields:
        hint = (
            suggest_spelling(name, target_type.fields)
            or f"it has {format_list(target_type.fields, 'and')}"
        )
        message = f"no field is called {quote_text(name)}"
        return checker.context.report_error("unknown-name", expr.field.span, message, hint)
    return _project_column(checker, target, name, expr.span) or Field(
        name, (target,), target_type.fields[name], expr.span
    )


def _get_column_access_hint(checker: Checker, expr: tree.Field) -> str | None:
    """Return a hint for the invalid forms `party[me].health`, `party.Wren.health` and
    `me.health`."""
    rules, column = checker.context.rules, expr.field.name
    match expr.target:
        case tree.Index(_, tree.Name(_, table), row) | tree.Field(_, tree.Name(_, table), row):
            is_table = table in rules.tables and not (
                checker.scope.get(table) or table in rules.functions
            )
            return f"write `{table}({row.span.text}).{column}`" if is_table else None
        case tree.Name(_, name) if (slot := checker.scope.get(name)) and slot.type.kind == "option":
            for table, definition in rules.tables.items():
                cell = definition.rows[0].cell if definition.rows else None
                if isinstance(cell, tree.RecordOf) and column in cell.fields:
                    return f"write `{table}({name}).{column}`"
    return None


def _project_column(checker: Checker, row: Term, name: str, span: Span) -> Term | None:
    """Project the column `name` from `row` if it consists only of lookups, so that no other column
    is evaluated.
    """
    cache, column_type = checker.context.column_cache, row.type.fields.get(name, types.NONE)
    match row:
        case If((test, *arms)):
            columns = [
                arm_column
                for arm in arms
                if (arm_column := _project_column(checker, arm, name, arm.span))
            ]
            return If((test, *columns), column_type, span) if len(columns) == len(arms) else None
        case Lookup(table):
            if (table, name) not in cache:
                cache[table, name] = _project_table_column(table, name)
            column = cache[table, name]
            return (
                Lookup(column, row.args, column_type, span)
                if isinstance(column, TableDef)
                else None
            )
        case Call(function):
            if (function, name) not in cache:
                value = _project_column(checker, function.value, name, function.value.span)
                cache[function, name] = None if value is None else function.with_value(value)
            projected_function = cache[function, name]
            return (
                Call(projected_function, row.args, column_type, span)
                if isinstance(projected_function, FunctionDef)
                else None
            )
    return None


def _project_dynamic_column(
    checker: Checker, row: Term, key: Term, column_type: Type, span: Span
) -> Term | None:
    """Lower `party(me)[skill]` to a conditional over columns, so that the other columns roll no
    dice.
    """
    names = sorted(key.type.names)
    if key.uses.rolls_dice or not row.uses.rolls_dice or len(names) > _MAX_COLUMNS:
        return None
    result = None
    for name in names:
        if (column := _project_column(checker, row, name, span)) is None:
            return None
        matches_name = make_comparison("==", key, make_option(name, span), span)
        result = If((matches_name, column, result), column_type, span) if result else column
    return result


def _project_table_column(table: TableDef, name: str) -> TableDef | None:
    rows = [row for row in table.terms if isinstance(row, MakeRecord)]
    if len(rows) < len(table.terms) or table.is_recursive or not rows:
        return None
    return table.with_cells(
        [row.args[row.names.index(name)] for row in rows], table.type.fields[name]
    )
