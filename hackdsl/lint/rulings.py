"""Reject a ruling that sets a var to a fraction or negative number that no rule could produce.

A GM may still exceed the values that the rules produce. Only a var's `range` caps it.
"""

from hackdsl.diagnostics import InputError, Span, quote_text
from hackdsl.ir.abstract_evaluator import AbstractEvaluator, Environment
from hackdsl.ir.abstract_values import AbstractValue, get_hull, join, join_all, make_singleton
from hackdsl.ir.constructs import as_entry, as_entry_write
from hackdsl.ir.plan import Variable
from hackdsl.ir.terms import Const, MakeRecord, Term
from hackdsl.ir.types import Type
from hackdsl.lint.absint.abstract_interpreter import infer_stored_values
from hackdsl.runtime.setup import Setup
from hackdsl.values import Pool, Record, Value, format_value


def check_ruling(
    setup: Setup, var: Variable, value: Value, current_value: Value, span: Span
) -> None:
    """Raise InputError if `value` is a kind of number that no rule could store in `var`."""
    if var.slot.is_effect:
        return  # Its value was checked when it was parsed.
    current_numbers = _collect_numbers(current_value)
    fractions = [
        number
        for number in _collect_numbers(value)
        if number % 1 and not any(old % 1 for old in current_numbers)
    ]
    negatives = [
        number
        for number in _collect_numbers(value)
        if number < 0 <= min(current_numbers, default=0) and not var.bounds
    ]
    if not fractions and not negatives:
        return
    inputs: Environment = {
        slot: make_singleton(input_value) for slot, input_value in setup.inputs.items()
    }
    possible_values = infer_stored_values(
        setup.build_initialised_plan(), var.slot, inputs, _FieldInsensitiveEvaluator
    )
    bounds = get_hull(possible_values)
    name = quote_text(var.slot.name)
    if fractions and bounds.is_integer:
        message = f"no rule could make {name} {format_value(fractions[0])}"
        raise InputError("bad-value", message, span, "give a whole number")
    if negatives and bounds.low >= 0:
        message = f"no rule could make {name} {format_value(negatives[0])}"
        raise InputError("bad-value", message, span, "give 0 or more")


def _collect_numbers(value: Value) -> list[Value]:
    if isinstance(value, Record):
        return [number for field_value in value[1:] for number in _collect_numbers(field_value)]
    if isinstance(value, Pool):
        return [sum(value)]
    return [] if value is None or isinstance(value, str | bool | tuple) else [value]


def _is_numeric_record(type: Type) -> bool:
    return type.kind == "record" and all(
        field_type.kind == "number" for _, field_type in type.components
    )


class _FieldInsensitiveEvaluator(AbstractEvaluator):
    """Abstracts a record of numbers, such as a counter per seat, as the join of its fields."""

    def evaluate(self, term: Term, environment: Environment) -> AbstractValue:
        match term:
            case Const() if _is_numeric_record(term.type) and term.value:
                return frozenset(term.value[1:])
            case MakeRecord() if _is_numeric_record(term.type):
                return join_all(self.evaluate(arg, environment) for arg in term.args)
            case _ if as_entry(term) and _is_numeric_record(term.args[0].type):
                return self.evaluate(term.args[0], environment)
            case _ if (write := as_entry_write(term)) and _is_numeric_record(term.type):
                record, _, field_value = write
                return join(
                    self.evaluate(record, environment), self.evaluate(field_value, environment)
                )
        return super().evaluate(term, environment)
