"""Compile a term to a closure over a frame."""

from bisect import bisect_right
from collections.abc import Callable
from math import inf
from operator import itemgetter

from hackdsl import limits
from hackdsl.diagnostics import HackdslError, PlayError, Span, quote_text
from hackdsl.dice.spec import Dice
from hackdsl.ir.constructs import as_range_test
from hackdsl.ir.primitives import measure_size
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
    Text,
)
from hackdsl.ir.visitor import Visitor
from hackdsl.runtime.host import Code, Frame
from hackdsl.values import Value, format_value

_MAX_UNCHARGED_LENGTH = 32  # Iterating a list this short costs less than charging for it.


class Compiler(Visitor[[], Code]):
    """Subclasses change the source of dice and what is recorded, never the semantics of a term."""

    def __init__(self) -> None:
        self._cache: dict[object, Value] = {}

    def compile_term(self, term: Term) -> Code:
        return self.visit(term)

    def visit_const(self, term: Const) -> Code:
        value = term.value
        return lambda frame: value

    def visit_load(self, term: Load) -> Code:
        return itemgetter(term.slot.index)

    def visit_reveal(self, term: Reveal) -> Code:
        return self.compile_term(term.args[0])

    def visit_if(self, term: If) -> Code:
        test, then, otherwise = map(self.compile_term, term.args)
        if isinstance(last := term.args[2], Const) and last.value is False:
            return lambda frame: then(frame) if test(frame) else False
        return lambda frame: then(frame) if test(frame) else otherwise(frame)

    def visit_apply(self, term: Apply) -> Code:
        if operands := as_range_test(term):
            return _compile_call(
                _is_in_integer_range, [self.compile_term(operand) for operand in operands]
            )
        match term:
            case Apply(op, (left, right)) if op.inline and not left.type.components:
                if isinstance(right, Const):
                    return op.inline[1](self.compile_term(left), right.value)
                return op.inline[0](self.compile_term(left), self.compile_term(right))
        op, args = term.op, [self.compile_term(arg) for arg in term.args]
        if op.is_random:
            return wrap_with_span(
                _compile_call(op.function, [lambda frame: frame[0].pick, *args]), term.span
            )
        if op.is_linear or op.inline or _has_nested_type(term):
            return _compile_charged_call(op.function, args, term)
        code = _compile_call(op.function, args)
        return wrap_with_span(code, term.span) if op.can_fail else code

    def visit_make_record(self, term: MakeRecord) -> Code:
        args = [self.compile_term(arg) for arg in term.args]
        return (
            _compile_charged_call(term.make_builder(), args, term)
            if _has_nested_type(term)
            else _compile_call(term.make_builder(), args)
        )

    def visit_field(self, term: Field) -> Code:
        record, fields = self.compile_term(term.args[0]), list(term.args[0].type.fields)
        field_index = fields.index(term.name) + 1 if fields else 0
        return lambda frame: record(frame)[field_index]

    def visit_text(self, term: Text) -> Code:
        first, *rest = term.literal_segments
        placeholders, max_length = (
            list(zip(map(self.compile_term, term.args), rest, strict=True)),
            limits.LENGTH.maximum,
        )

        def format_text(frame: Frame) -> str:
            text: str = first
            for placeholder, literal in placeholders:
                text += format_value(placeholder(frame)) + literal
                if len(text) > max_length:
                    raise limits.LENGTH.make_error(term.span)
            frame[0].charge_work(1 + len(text) // 16)
            return text

        return format_text

    def visit_each(self, term: Each) -> Code:
        source, test, item = map(self.compile_term, term.args)
        slot_index, is_nested = term.slot.index, bool(term.type.item.components)
        cost = 1 + sum(1 for arg in term.args[1:] for _ in arg.walk()) // 8

        def run_comprehension(frame: Frame) -> Value:
            # A recursive table may re-enter this loop, so the loop variable is saved and restored.
            saved_value, items, results, total_size = frame[slot_index], source(frame), [], 0
            frame[0].charge_work(cost * len(items))
            for frame[slot_index] in items:
                if test(frame):
                    results.append(item(frame))
                    if is_nested:
                        total_size += measure_size(results[-1])
                        limits.LENGTH.check(total_size, term.span)
            frame[slot_index] = saved_value
            return tuple(results)

        return run_comprehension

    def visit_call(self, term: Call) -> Code:
        function = term.function
        if function not in self._cache:
            self._cache[function] = self.compile_body(function)
        return self.compile_call(term, self._cache[function])

    def compile_call(self, call: Call, body: Code) -> Code:
        args = [self.compile_term(arg) for arg in call.args]
        if not args:
            return body
        first_index = call.function.params[0].index
        if len(args) > 1:
            param_slice = slice(first_index, first_index + len(args))

            def call_with_args(frame: Frame) -> Value:
                # Evaluate all args before binding any, because one may call this same function.
                frame[param_slice] = [arg(frame) for arg in args]
                return body(frame)

            return call_with_args
        (single_arg,) = args

        def call_with_arg(frame: Frame) -> Value:
            frame[first_index] = single_arg(frame)
            return body(frame)

        return call_with_arg

    def compile_body(self, function: FunctionDef) -> Code:
        lets = [(slot.index, self.compile_term(term)) for slot, term in function.lets]
        value = self.compile_term(function.value)
        terms = (function.value, *(term for _, term in function.lets))
        cost = 1 + sum(1 for term in terms for _ in term.walk()) // 8

        def run_body(frame: Frame) -> Value:
            frame[0].charge_work(cost)
            for slot_index, let in lets:
                frame[slot_index] = let(frame)
            return value(frame)

        return run_body

    def visit_lookup(self, term: Lookup) -> Code:
        table = term.table
        if table not in self._cache:
            self._cache[table] = _make_row_finder(table), [None] * len(table.terms)
        find_row, codes = self._cache[table]
        key, span = self.compile_term(term.args[0]), term.span

        def run_lookup(frame: Frame) -> Value:
            row, host = find_row(value := key(frame)), frame[0]
            if row is None:
                message = (
                    f"the table {quote_text(table.name)} has no row for "
                    f"{quote_text(format_value(value))}"
                )
                raise PlayError("failed-lookup", message, span, "add that row")
            # Compiled lazily: a ruleset may have thousands of cells, and tables may recurse.
            cell = codes[row] = codes[row] or self.compile_term(table.terms[row])
            host.charge_work(1)
            if not table.is_recursive:
                return cell(frame)
            host.depth += 1
            try:
                limits.CALL_DEPTH.check(host.depth, span)
                return cell(frame)
            finally:
                host.depth -= 1

        return run_lookup

    def compile_dice(self, term: Roll) -> Callable[[Frame], Dice]:
        """Return a closure that evaluates the `Dice` of `term`."""
        if constant_dice := term.get_constant_dice():
            return lambda frame: constant_dice
        args, cache = [self.compile_term(arg) for arg in term.args], dict[Value, Dice]()

        def get_dice(frame: Frame) -> Dice:
            values = tuple([arg(frame) for arg in args])
            if values not in cache:
                try:
                    cache[values] = term.shape.build_dice(values)
                except HackdslError as error:
                    raise error.attach_span(term.span) from None
            return cache[values]

        return get_dice

    def visit_roll(self, term: Roll) -> Code:
        dice = self.compile_dice(term)
        return lambda frame: frame[0].roll(dice(frame))


def _is_in_integer_range(x: Value, low: Value, high: Value) -> bool:
    return x is not None and low <= x <= high and x.denominator == 1


def wrap_with_span(code: Code, span: Span) -> Code:
    def run_with_span(frame: Frame) -> Value:
        try:
            return code(frame)
        except HackdslError as error:
            raise error.attach_span(span) from None

    return run_with_span


def _compile_charged_call(function: Callable[..., Value], args: list[Code], term: Term) -> Code:
    """Compile a call that charges work by the length of its args and result."""
    is_deep = _has_nested_type(term) or any(map(_has_nested_type, term.args))
    measure, items_per_unit = (measure_size, 2) if is_deep else (len, 8)
    sized_indexes = [index for index, arg in enumerate(term.args) if _has_length(arg)]
    has_sized_result, span = _has_length(term), term.span
    # Testing each item against a list scans that list once per item.
    is_quadratic = isinstance(term, Apply) and term.op.read_aspects == ("count",)

    if sized_indexes == [0] and len(args) <= 2 and not (has_sized_result or is_deep):
        first, second = args[0], args[1] if args[1:] else None

        def call_on_list(frame: Frame) -> Value:
            if len((items := first(frame)) or ()) > _MAX_UNCHARGED_LENGTH:
                frame[0].charge_work(len(items) // items_per_unit)
            try:
                return function(items, second(frame)) if second else function(items)
            except HackdslError as error:
                raise error.attach_span(span) from None

        return call_on_list

    def call_and_charge(frame: Frame) -> Value:
        values = [arg(frame) for arg in args]
        try:
            work = 0
            for index in sized_indexes:
                length = measure(values[index] or ())
                work = work * length if is_quadratic and index else work + length
            if work > _MAX_UNCHARGED_LENGTH:
                frame[0].charge_work(work // items_per_unit)
            result = function(*values)
            if has_sized_result and (length := measure(result)) > _MAX_UNCHARGED_LENGTH:
                limits.LENGTH.check(length)
                frame[0].charge_work(length // items_per_unit)
        except HackdslError as error:
            raise error.attach_span(span) from None
        return result

    return call_and_charge


def _has_nested_type(term: Term) -> bool:
    return any(component.components for _, component in term.type.components)


def _has_length(term: Term) -> bool:
    return term.type.kind in ("list", "record", "pool", "text")


def _compile_call(function: Callable[..., Value], args: list[Code]) -> Code:
    match args:
        case [a]:
            return lambda frame: function(a(frame))
        case [a, b]:
            return lambda frame: function(a(frame), b(frame))
        case [a, b, c]:
            return lambda frame: function(a(frame), b(frame), c(frame))
    return lambda frame: function(*[arg(frame) for arg in args])


def _make_row_finder(table: TableDef) -> Callable[[Value], int | None]:
    ranges = sorted(
        (-inf if low is None else low, inf if high is None else high, index)
        for index, row in enumerate(table.rows)
        for low, high in row.ranges
    )
    lows = [low for low, _, _ in ranges]

    def find_row(key: Value) -> int | None:
        if isinstance(key, str):
            return table.row_index_by_name.get(key)
        range_index = bisect_right(lows, key) - 1
        return (
            ranges[range_index][2] if range_index >= 0 and key <= ranges[range_index][1] else None
        )

    return find_row
