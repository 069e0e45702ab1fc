"""Resolve names and check types in an expression, producing a term."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from hackdsl.check.context import CheckContext, Scope, collect_names
from hackdsl.diagnostics import Span, quote_text, suggest_spelling
from hackdsl.ir import operations as ops
from hackdsl.ir import types
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import (
    Apply,
    Const,
    Each,
    Field,
    If,
    Load,
    Lookup,
    MakeRecord,
    Term,
    Text,
    as_constant,
    make_error_term,
    make_literal,
    make_option,
    make_option_list,
)
from hackdsl.ir.types import BOOLEAN, NUMBER, TEXT, Type
from hackdsl.model.definitions import LocatedString
from hackdsl.syntax import tree
from hackdsl.syntax.scalars import parse_boolean

CheckHandler = Callable[["Checker", Any, Type | None], Term]

# Values are hashed and printed recursively, and no game needs deeper nesting.
_MAX_VALUE_DEPTH = 8
_MAX_TESTS = 50  # Older conditions no longer narrow options.
_NAME_WITH_DICE_SUFFIX = re.compile(r"(.+?)([dD]\d+\w*)")
_TYPE_MISMATCH_HINTS = {
    ("truth", "number"): "compare it with something, as in `x > 0`",
    ("truth", "pool"): "compare it with something, as in `x > 0`",
    ("number", "truth"): "write `1 if TEST else 0`",
    ("number", "symbols"): "name the symbol to count, as in `x.hit`",
    ("number", "text"): (
        "if it comes from a table, add `gives: number` to the table, "
        "or `gives: {COLUMN: number}` if its other columns are text"
    ),
    ("number", "list"): "write `sum(x)` or `len(x)`",
}


class Checker:
    """Checks the expressions of one scope. `expected` only disambiguates bare identifiers."""

    def __init__(
        self, context: CheckContext, scope: Scope, handlers: dict[type, CheckHandler]
    ) -> None:
        self.context = context
        self.scope = scope
        self._handlers = handlers
        self.tests: tuple[Term, ...] = ()  # The conditions checked so far in this scope or outside.

    def create_definition_scope(self, args: Iterable[Slot] = ()) -> "Checker":
        """Return a checker for a definition's body, whose scope has only `args`, the inputs and the
        vars.
        """
        scope = Scope({slot.name: slot for slot in args}, self.context.globals)
        return Checker(self.context, scope, self._handlers)

    def create_child(self) -> "Checker":
        child = Checker(self.context, self.scope.create_child(), self._handlers)
        child.tests = self.tests
        return child

    def bind_alias(self, name: LocatedString, term: Term) -> "Checker":
        """Return a child checker in which `name` is an alias of `term`."""
        child = self.create_child()
        slot = child.scope.local_slots[name.text] = Slot(0, name.text, "let", term.type, name.span)
        self.context.aliases[slot] = term
        return child

    def check_expr(self, expr: tree.Expr, expected: Type | None = None) -> Term:
        self.context.charge_work(expr.span)
        return self._handlers[type(expr)](self, expr, expected)

    def check_value(self, expr: tree.Expr, expected: Type | None = None) -> Term:
        """Check `expr`, converting a pool to its sum."""
        return sum_if_pool(self.check_expr(expr, expected))

    def check_number(self, expr: tree.Expr) -> Term:
        return self.require_kind(self.check_value(expr, NUMBER), "number")

    def check_boolean(self, expr: tree.Expr) -> Term:
        outer_tests = self.tests
        test = self.require_kind(self.check_expr(expr, BOOLEAN), "truth")
        self.tests = (*outer_tests[-_MAX_TESTS:], test)
        return test

    def check_iterable(self, expr: tree.Expr, expected: Type | None = None) -> Term:
        return self.to_iterable(self.check_expr(expr, expected))

    def check_option_list(self, expr: tree.Expr) -> Term:
        """Check a list to iterate over or choose from, which may declare new options."""
        return self.check_iterable(
            expr, self.context.infer_option_list_type(expr, self.scope) or types.ANY_LIST
        )

    def require_no_rolls(self, term: Term, description: str) -> Term:
        """Return `term`, or report an error if it rolls, since it may be evaluated repeatedly."""
        if not term.uses.rolls_dice:
            return term
        hint = "roll it beforehand in a `let` or a var, and use that name here"
        return self.context.report_error(
            "misplaced-roll", term.span, f"{description} cannot roll dice", hint
        )

    def to_iterable(self, term: Term) -> Term:
        """Require `term` to be a list or a pool. The entries of a var with `each` become a list."""
        if (
            term.type.kind == "record"
            and frozenset(term.type.fields) in self.context.entry_key_sets
        ):
            entries = [
                Field(seat, (term,), entry_type, term.span)
                for seat, entry_type in term.type.components
            ]
            items = [sum_if_pool(entry) for entry in entries]
            if not term.uses.rolls_dice:
                return Apply(ops.LIST, items, types.make_list_type(items[0].type), term.span)
        return term if term.type.kind == "pool" else self.require_kind(term, "list")

    def require_kind(self, term: Term, kind: str, expected_description: str | None = None) -> Term:
        actual_type = term.type
        is_none_literal = isinstance(term, Const) and actual_type.kind == "none"
        if actual_type.kind == kind or (actual_type.is_wildcard and not is_none_literal):
            return term
        expected_description = expected_description or types.describe_kind(kind)
        message = f"this is {actual_type.describe()}, but {expected_description} is needed here"
        hint = _TYPE_MISMATCH_HINTS.get((kind, actual_type.kind))
        if (kind, actual_type.kind) == ("list", "number") and isinstance(
            term, Field | Lookup | Apply
        ):
            hint = "to keep the faces of a roll inside a list or record, write `sort(pool)`"
        if isinstance(term, Load) and frozenset(actual_type.fields) in self.context.entry_key_sets:
            hint = f"it has a value for each; name one, as in `{term.slot.name}[me]`"
        return self.context.report_error("wrong-type", term.span, message, hint)

    def check_option(self, expr: tree.Expr, allowed: Type, description: str) -> Term:
        """Check that `expr` can evaluate only to options of `allowed`."""
        if isinstance(expr, tree.Name) and not (
            expr.name in allowed.names
            or expr.name in self.context.rules.functions
            or self.scope.get(expr.name)
        ):
            return self.context.report_unknown_name(
                f"no {description}", expr.name, expr.span, allowed.names
            )
        return self.require_options(
            _narrow_options(self.check_expr(expr, allowed), allowed, self.tests),
            allowed,
            description,
        )

    def require_options(self, term: Term, allowed: Type, description: str) -> Term:
        invalid_options = sorted(
            self.require_kind(term, "option", f"the name of a {description}").type.names
            - allowed.names
        )
        if invalid_options:
            return self.context.report_unknown_name(
                f"no {description}", invalid_options[0], term.span, allowed.names
            )
        return term

    def unify_types(self, terms: Sequence[Term], description: str) -> Type:
        common = types.NONE
        options: set[str] = set()
        for term in terms:
            # Collecting options separately keeps this linear for a table with thousands of them.
            options |= term.type.names
            joined = types.join_types(common, term.type._replace(names=frozenset()))
            if joined is None:
                previous_description = common._replace(names=frozenset(options)).describe()
                message = (
                    f"this is {term.type.describe()}, but {description} is {previous_description}"
                )
                return self.context.report_error("wrong-type", term.span, message).type
            common = joined
        has_options = common.kind in ("option", "symbols")
        return common._replace(names=frozenset(options)) if has_options else common

    def check_depth(self, term: Term) -> Term:
        if term.type.depth > _MAX_VALUE_DEPTH:
            message = f"lists and records nest at most {_MAX_VALUE_DEPTH} deep"
            return self.context.report_error("limit", term.span, message)
        return term

    def build_record(self, fields: dict[str, Term], span: Span) -> Term:
        order = self.context.get_field_order(fields)
        record_type = types.make_record_type({name: fields[name].type for name in order})
        return self.check_depth(MakeRecord(tuple(fields), list(fields.values()), record_type, span))


def _is_tested(term: Term, tests: Iterable[Term]) -> bool:
    """Return whether one of `tests` contains `term`, or reads the var or input that it loads."""
    if isinstance(term, Load):
        return any(term.slot in test.uses.reads for test in tests)
    key = term.get_structural_key()
    subterms = (subterm for test in tests for subterm in test.walk() if subterm.type == term.type)
    return not term.uses.rolls_dice and any(other.get_structural_key() == key for other in subterms)


def _narrow_options(term: Term, allowed: Type, tests: Sequence[Term]) -> Term:
    """Narrow the option type of a local, or of a value in `tests`, to `allowed`.

    A `when` or `if` is assumed to exclude the other options, and play checks that it does.
    """
    if isinstance(term, If) and term.type.kind == "option":
        test, then, otherwise = (
            term.args[0],
            *(_narrow_options(arm, allowed, (*tests, term.args[0])) for arm in term.args[1:]),
        )
        options = then.type.names | otherwise.type.names
        return If((test, then, otherwise), types.make_option_type(options), term.span)
    common_options = tuple(sorted(term.type.names & allowed.names))
    is_local = isinstance(term, Load) and term.slot.kind not in ("input", "var")
    is_too_wide = term.type.kind == "option" and 0 < len(common_options) < len(term.type.names)
    if is_too_wide and (is_local or _is_tested(term, tests)):
        return Apply(
            ops.AMONG,
            (term, Const(common_options, term.span)),
            types.make_option_type(common_options),
            term.span,
        )
    return term


def sum_if_pool(term: Term) -> Term:
    return Apply(ops.SUM, (term,), NUMBER, term.span) if term.type.kind == "pool" else term


def check_invalid(checker: Checker, expr: tree.Invalid, expected: Type | None) -> Term:
    return make_error_term(expr.span)


def check_literal(checker: Checker, expr: tree.Literal, expected: Type | None) -> Term:
    return make_literal(expr.value, expr.span)


def check_name(checker: Checker, expr: tree.Name, expected: Type | None) -> Term:
    context, name, span = checker.context, expr.name, expr.span
    rules = context.rules
    is_option = name in context.options and name not in rules.supplied_row_names
    is_expected_option = expected and expected.kind == "option" and name in expected.names
    if not is_expected_option or name in rules.supplied_row_names:
        if slot := checker.scope.get(name):
            context.references[span] = slot.span
            alias = context.aliases.get(slot)
            if isinstance(alias, Const):
                return Const(alias.value, span, alias.type)
            return alias or Load(slot, span)
        if name in rules.functions and not rules.functions[name].args:
            return checker.check_expr(tree.Call(span, expr, ()), expected)
        if name in rules.tables and (not is_option or _is_list_expected(expected)):
            context.references[span] = rules.tables[name].span
            keys = tuple(row.key.text for row in rules.tables[name].rows if not row.ranges)
            if rules.tables[name].rows and not keys:
                message = (
                    f"this is the list of the named rows of {quote_text(name)}, which has none"
                )
                hint = f"to roll on the table, write `roll({name})`"
                context.report.add_warning("wrong-type", span, message, hint)
            return make_option_list(keys, span)
        if not is_option and (side := rules.resolve_seat_group(name)):
            return make_option_list(side, span)
        if name not in context.options:
            return _report_unresolved_name(checker, expr, expected)
    if name in context.options:
        context.references[span] = context.options[name]
    return make_option(name, span)


def _is_list_expected(expected: Type | None) -> bool:
    return expected is not None and expected.kind == "list"


def _report_unresolved_name(checker: Checker, expr: tree.Name, expected: Type | None) -> Term:
    context, name = checker.context, expr.name
    if name in context.rules.vars:
        message = f"the var {quote_text(name)} has no value yet"
        return context.report_error("unknown-name", expr.span, message, "move it above this one")
    if name in context.rules.functions:
        args = ", ".join(arg.text for arg in context.rules.functions[name].args)
        message = f"the function {quote_text(name)} needs its args"
        return context.report_error("wrong-args", expr.span, message, f"write `{name}({args})`")
    if name in context.rules.subgames:
        message = f"{quote_text(name)} is a subgame, not a value"
        return context.report_error("wrong-type", expr.span, message, f"read `{name}.outcome`")
    if name in context.rules.dice:
        message = f"{quote_text(name)} is a die, not a value"
        return context.report_error("unknown-name", expr.span, message, f"roll it as `1d[{name}]`")
    message = f"nothing is called {quote_text(name)}"
    if (boolean := parse_boolean(name)) is not None:
        return context.report_error(
            "unknown-name", expr.span, message, f"write `{str(boolean).lower()}`"
        )
    if not context.hints_enabled:
        return context.report_error("unknown-name", expr.span, message)
    if slot := next((candidate for candidate in context.slots if candidate.name == name), None):
        message = (
            f"{quote_text(name)} is named on line {slot.span.line}, but cannot be seen from here"
        )
        hint: str | None = "pass it as an arg, or make it a var"
    elif (dice := _NAME_WITH_DICE_SUFFIX.fullmatch(name)) and checker.scope.get(dice[1]):
        hint = f"write `({dice[1]}){dice[2]}`"
    else:
        candidates = [
            *(sorted(expected.names) if expected else ()),
            *checker.scope.list_names(),
            *context.options,
        ]
        hint = suggest_spelling(name, candidates)
    if not hint and (expected is None or expected.kind in ("option", "text", "none", "list")):
        hint = f"if it is a plain word, list it under `options`, or quote it: '\"{name[:40]}\"'"
    return context.report_error("unknown-name", expr.span, message, hint)


def check_group(checker: Checker, expr: tree.Group, expected: Type | None) -> Term:
    return checker.check_expr(expr.inner, expected)


def check_conditional(checker: Checker, expr: tree.Conditional, expected: Type | None) -> Term:
    test = checker.check_boolean(expr.test)
    aliases = checker.context.aliases
    reads_alias = aliases and any(
        checker.scope.get(name) in aliases for name in collect_names(expr.test)
    )
    if reads_alias and (constant_test := as_constant(test)):
        # The other arm applies to other items, and may not type-check for this one.
        return checker.check_expr(expr.then if constant_test.value else expr.otherwise, expected)
    arms = [checker.check_expr(expr.then, expected), checker.check_expr(expr.otherwise, expected)]
    common = checker.unify_types(arms, "the other branch")
    if common.kind == "number":
        arms = [sum_if_pool(arm) for arm in arms]
    return If((test, *arms), common, expr.span)


def check_list(checker: Checker, expr: tree.ListOf, expected: Type | None) -> Term:
    items = [checker.check_value(item, expected and expected.item) for item in expr.items]
    list_type = types.make_list_type(checker.unify_types(items, "the first item"))
    values = tuple(
        item.value for item in items if isinstance(item, Const) and not item.type.components
    )
    if len(values) == len(items):
        return Const(values, expr.span, list_type)
    return checker.check_depth(Apply(ops.LIST, items, list_type, expr.span))


def check_record(checker: Checker, expr: tree.RecordOf, expected: Type | None) -> Term:
    expected_fields = expected.fields if expected else {}
    fields = {
        name: checker.check_value(field, expected_fields.get(name))
        for name, field in expr.fields.items()
    }
    return checker.build_record(fields, expr.span)


def check_comprehension(checker: Checker, expr: tree.Comprehension, expected: Type | None) -> Term:
    clause, *inner_clauses = expr.clauses
    source = checker.check_iterable(clause.source, types.ANY_LIST)
    loop_checker = checker.create_child()
    slot = checker.context.create_slot(
        clause.name.name, "local", source.type.item, clause.name.span
    )
    loop_checker.scope.local_slots[slot.name] = slot
    test = loop_checker.check_boolean(clause.test) if clause.test else make_literal(True, expr.span)
    if inner_clauses:
        item = loop_checker.check_expr(
            tree.Comprehension(expr.span, expr.item, tuple(inner_clauses)), expected
        )
    else:
        item = loop_checker.check_value(expr.item, expected and expected.item)
    each = Each(slot, (source, test, item), types.make_list_type(item.type), expr.span)
    return checker.check_depth(
        Apply(ops.FLATTEN, (each,), item.type, expr.span) if inner_clauses else each
    )


def check_template(checker: Checker, expr: tree.Template, expected: Type | None) -> Term:
    literal_segments, placeholders = [""], []
    for part in expr.parts:
        if isinstance(part, str):
            literal_segments[-1] += part
        else:
            placeholders.append(checker.check_value(part))
            literal_segments.append("")
    if not placeholders:
        return Const(literal_segments[0], expr.span, TEXT)
    return Text(tuple(literal_segments), placeholders, TEXT, expr.span)
