"""Abstract evaluation of terms over an environment of abstract slot values."""

from collections.abc import Callable
from itertools import product
from math import prod
from typing import TypeAlias

from hackdsl.diagnostics import Diagnostic, LimitError, PlayError, Span
from hackdsl.ir.abstract_rows import can_lookup_fail, find_matching_rows
from hackdsl.ir.abstract_values import (
    ANY,
    BOTTOM,
    MAX_SET_SIZE,
    NONE,
    AbstractList,
    AbstractValue,
    as_abstract_list,
    enumerate_values,
    get_hull,
    get_top_value,
    join,
    join_all,
    limit_set_size,
    make_interval,
    make_singleton,
)
from hackdsl.ir.constructs import as_not
from hackdsl.ir.evaluation_errors import convert_evaluation_error
from hackdsl.ir.interval_arithmetic import compute_roll_bounds, narrow_by_comparison
from hackdsl.ir.primitives import get_entry
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import (
    Apply,
    Call,
    Const,
    Each,
    Field,
    FunctionDef,
    If,
    Load,
    Lookup,
    MakeRecord,
    Reveal,
    Roll,
    TableDef,
    Term,
)
from hackdsl.ir.visitor import Visitor
from hackdsl.limits import Budget
from hackdsl.values import COMPARISONS, NEGATED_COMPARISONS, SWAPPED_COMPARISONS, Value

# A missing slot may hold any value. Treated as immutable once passed to another function.
Environment: TypeAlias = dict[Slot, AbstractValue]


def join_environments(first: Environment | None, second: Environment | None) -> Environment | None:
    if first is None or second is None or first is second:
        return second if first is None else first
    return {
        slot: value if value is second[slot] else join(value, second[slot])
        for slot, value in first.items()
        if slot in second
    }


class AbstractEvaluator(Visitor[[Environment], AbstractValue]):
    """Evaluates terms abstractly, recording lookup keys and definite errors.

    A term that always fails evaluates to any value, so that one error does not make the rest of the
    game appear unreachable.
    """

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.lookup_keys: dict[Lookup, AbstractValue] = {}
        self.errors: dict[Span, Diagnostic] = {}
        self.succeeded_spans: set[Span] = set()  # Terms that have produced a value.
        self.called_functions: set[FunctionDef] = set()
        self.may_fail = False
        self._active_tables: set[TableDef] = set()
        self._cache: dict[tuple[object, ...], AbstractValue] = {}

    def evaluate(self, term: Term, environment: Environment) -> AbstractValue:
        if isinstance(term, Const):
            return ANY if term.type.kind == "unknown" else make_singleton(term.value)
        if isinstance(term, Load):
            return environment.get(term.slot) or get_top_value(term.type)
        key = term, *map(environment.get, term.uses.reads)
        result = self._cache.get(key)
        if result is None:
            self.budget.charge_work(8 + len(key))
            if result := self.visit(term, environment):
                self.succeeded_spans.add(term.span)
            self._cache[key] = result = (
                result if result and result != ANY else get_top_value(term.type)
            )
        return result

    def _evaluate_args(
        self, term: Term, environment: Environment, accepts_none: bool
    ) -> list[AbstractValue]:
        args = [self.evaluate(arg, environment) for arg in term.args]
        self.may_fail = self.may_fail or (not accepts_none and any(map(_can_be_none, args)))
        return args

    def generic_visit(self, term: Term, environment: Environment) -> AbstractValue:
        self._evaluate_args(term, environment, accepts_none=True)
        return ANY

    def visit_if(self, term: If, environment: Environment) -> AbstractValue:
        branches = zip(
            term.args[1:], self.split_environment(term.args[0], environment), strict=True
        )
        return join_all(
            self.evaluate(arm, branch_environment)
            for arm, branch_environment in branches
            if branch_environment is not None
        )

    def visit_reveal(self, term: Reveal, environment: Environment) -> AbstractValue:
        return self.evaluate(term.args[0], environment)

    def visit_call(self, term: Call, environment: Environment) -> AbstractValue:
        return self.evaluate_call(
            term.function, self._evaluate_args(term, environment, accepts_none=True), environment
        )

    def visit_roll(self, term: Roll, environment: Environment) -> AbstractValue:
        args = self._evaluate_args(term, environment, accepts_none=False)
        self.may_fail = self.may_fail or any(
            interval.low < 0 or not interval.is_integer for interval in map(get_hull, args)
        )
        return compute_roll_bounds(term.shape, args) if term.type.kind == "pool" else ANY

    def visit_field(self, term: Field, environment: Environment) -> AbstractValue:
        args = self._evaluate_args(term, environment, accepts_none=False)
        result = self._enumerate_results(term, lambda record: get_entry(record, term.name), args)
        return ANY if result is None else result

    def visit_make_record(self, term: MakeRecord, environment: Environment) -> AbstractValue:
        result = self._enumerate_results(
            term, term.make_builder(), self._evaluate_args(term, environment, accepts_none=True)
        )
        return ANY if result is None else result

    def visit_apply(self, term: Apply, environment: Environment) -> AbstractValue:
        op, args = term.op, self._evaluate_args(term, environment, term.op.accepts_none)
        self.may_fail = self.may_fail or op.may_fail(*args)
        # Bounds are exact for a comparison, and a long range is too costly to enumerate.
        is_comparison = op.inline and op.comparison and (op.accepts_none or NONE not in args)
        is_range = term.type.kind == "list" and all(arg.type.kind == "number" for arg in term.args)
        if op.is_random or is_comparison or (is_range and op.is_linear and _is_long_range(*args)):
            return op.bounds(*args)
        result = self._enumerate_results(term, op.function, args)
        return op.bounds(*args) if result is None else result

    def split_environment(
        self, test: Term, environment: Environment
    ) -> tuple[Environment | None, Environment | None]:
        """Return the environments where `test` is true and false, with None for an
        infeasible one."""
        if isinstance(test, Reveal):
            return self.split_environment(test.args[0], environment)
        if inner := as_not(test):
            return self.split_environment(inner, environment)[::-1]
        if isinstance(test, If):
            branches = zip(
                test.args[1:], self.split_environment(test.args[0], environment), strict=True
            )
            if_true = if_false = None
            for then, otherwise in (
                self.split_environment(arm, branch_environment)
                for arm, branch_environment in branches
                if branch_environment is not None
            ):
                if_true, if_false = (
                    join_environments(if_true, then),
                    join_environments(if_false, otherwise),
                )
            return if_true, if_false
        results = self.evaluate(test, environment)
        if not isinstance(results, frozenset):
            return environment, environment
        may_be_true, may_be_false = any(results), not all(results)
        if not (may_be_true and may_be_false):
            return environment if may_be_true else None, environment if may_be_false else None
        self.budget.charge_work(4 + len(environment) // 8)
        return self._assume_test(test, True, environment), self._assume_test(
            test, False, environment
        )

    def _assume_test(
        self, test: Term, is_true: bool, environment: Environment
    ) -> Environment | None:
        if isinstance(test, Load):
            return self.narrow_environment(
                test, "==" if is_true else "!=", make_singleton(True), environment
            )
        if not isinstance(test, Apply):
            return environment
        if test.op.comparison == "in" and test.args[1].type.kind == "list":
            item, container = test.args[0], self.evaluate(test.args[1], environment)
            if is_true:
                return self.narrow_environment(
                    item, "==", as_abstract_list(container).item, environment
                )
            values = enumerate_values(self.evaluate(item, environment))
            if values and isinstance(container, frozenset) and len(container) == 1:
                return self.narrow_environment(
                    item, "==", values.difference(*container), environment
                )
        if test.op.comparison not in COMPARISONS:
            return environment
        left, right = test.args
        comparison = test.op.comparison if is_true else NEGATED_COMPARISONS[test.op.comparison]
        narrowed = self.narrow_environment(
            left, comparison, self.evaluate(right, environment), environment
        )
        if narrowed is None:
            return None
        return self.narrow_environment(
            right, SWAPPED_COMPARISONS[comparison], self.evaluate(left, environment), narrowed
        )

    def narrow_environment(
        self, term: Term, comparison: str, other: AbstractValue, environment: Environment
    ) -> Environment | None:
        """Narrow `environment` by assuming `comparison`, if `term` is a load or its pool's sum."""
        load = (
            term.args[0] if isinstance(term, Apply) and term.op.read_aspects == ("total",) else term
        )
        if not isinstance(load, Load):
            return environment
        narrowed = narrow_by_comparison(self.evaluate(term, environment), comparison, other)
        if not narrowed:
            return None
        if load is not term:
            narrowed = as_abstract_list(self.evaluate(load, environment))._replace(total=narrowed)
        return {**environment, load.slot: narrowed}

    def visit_each(self, term: Each, environment: Environment) -> AbstractValue:
        source, test, item = term.args
        items = as_abstract_list(self.evaluate(source, environment))
        result_item: AbstractValue = BOTTOM
        if items.item:
            inner, _ = self.split_environment(test, {**environment, term.slot: items.item})
            result_item = BOTTOM if inner is None else self.evaluate(item, inner)
        return AbstractList(make_interval(0, max(0, get_hull(items.length).high)), result_item, ANY)

    def evaluate_call(
        self, function: FunctionDef, args: list[AbstractValue], environment: Environment
    ) -> AbstractValue:
        self.called_functions.add(function)
        inner = {slot: environment[slot] for slot in function.uses.reads if slot in environment}
        inner.update(zip(function.params, args, strict=True))
        for slot, term in function.lets:
            inner[slot] = self.evaluate(term, inner)
        return self.evaluate(function.value, inner)

    def visit_lookup(self, term: Lookup, environment: Environment) -> AbstractValue:
        table, (key,) = term.table, self._evaluate_args(term, environment, accepts_none=False)
        self.may_fail = self.may_fail or can_lookup_fail(table, key)
        self.lookup_keys[term] = join(self.lookup_keys.get(term, BOTTOM), key)
        if not table.is_recursive:
            cache_key = table, key, *map(environment.get, table.uses.reads)
            if cache_key not in self._cache:
                self._cache[cache_key] = self._evaluate_rows(
                    table, find_matching_rows(table, key), environment
                )
            return self._cache[cache_key]
        if table not in self._active_tables:
            self._active_tables.add(table)
            self.evaluate_all_rows(table, environment)
            self._active_tables.remove(table)
        return ANY

    def _evaluate_rows(
        self, table: TableDef, rows: list[int], environment: Environment
    ) -> AbstractValue:
        self.budget.charge_work(2 * len(rows))
        results = [self.evaluate(table.terms[row], environment) for row in rows]
        return ANY if table.type.kind == "text" else join_all(results)

    def evaluate_all_rows(self, table: TableDef, environment: Environment) -> None:
        self.budget.charge_work(len(table.terms) // 4)
        for cell in table.terms:
            self.evaluate(cell, environment)

    def _enumerate_results(
        self, term: Term, function: Callable[..., Value], args: list[AbstractValue]
    ) -> AbstractValue | None:
        """Apply `function` to each combination of `args`. Return None if there are too many.

        Return `ANY` if a result is too large.
        """
        values = [
            arg_values for arg_values in map(enumerate_values, args) if arg_values is not None
        ]
        combination_count = prod(map(len, values))
        if len(values) < len(args) or combination_count > MAX_SET_SIZE or term.type.depth > 2:
            return None
        self.budget.charge_work(combination_count)
        results, last_error = set(), None
        for combination in product(*values):
            try:
                result = function(*combination)
            except (TypeError, AttributeError, PlayError) as error:
                last_error = error
                continue
            except LimitError:
                return ANY
            if isinstance(result, (str, tuple)) and len(result) > MAX_SET_SIZE:
                return ANY
            results.add(result)
        if last_error and not results:
            self.errors.setdefault(
                term.span, convert_evaluation_error(term.span, last_error).diagnostics[0]
            )
        return limit_set_size(frozenset(results))


def _is_long_range(low: AbstractValue, high: AbstractValue) -> bool:
    return bool(get_hull(high).high - get_hull(low).low > MAX_SET_SIZE // 4)


def _can_be_none(value: AbstractValue) -> bool:
    """Return whether `value` may be None, treating `ANY` as False."""
    if isinstance(value, frozenset):
        return None in value
    return value != ANY and getattr(value, "is_nullable", False)
