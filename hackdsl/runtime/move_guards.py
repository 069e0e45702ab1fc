"""Find the part of a move's guard that can be tested before its args are enumerated."""

from collections.abc import Callable, Mapping

from hackdsl.ir import operations as ops
from hackdsl.ir.constructs import as_entry
from hackdsl.ir.plan import Move
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Apply, Const, If, Load, Term, make_literal, make_none_test, make_not
from hackdsl.ir.types import BOOLEAN, make_list_type
from hackdsl.runtime.host import Code
from hackdsl.runtime.tabulation import tabulate_code
from hackdsl.values import Value


def build_precondition(
    move: Move, compile_term: Callable[[Term], Code], slot_count: int
) -> Term | None:
    """Return a test that `move.when` implies, from how that starts.

    The test reads no arg and cannot raise: `when` itself is not evaluated if there are no options.
    """
    test = move.when if move.params else None
    while isinstance(test, If) and _is_false(test.args[2]):
        test = test.args[0]
    if test is None or not test.uses.reads.isdisjoint(param.slot for param in move.params):
        return None
    if len(test.uses.reads) == 1 and not test.uses.rolls_dice:
        (slot,) = test.uses.reads
        if slot.type.kind == "option":
            return _build_option_test(
                test, slot, tabulate_code(compile_term(test), slot, slot_count)
            )
    return _build_effect_test(test)


def _build_option_test(test: Term, slot: Slot, values: Mapping[Value, Value]) -> Term:
    """For a test such as `has(me, bless)`, return that `me` is not one for which it fails."""
    span, failing = test.span, tuple(option for option, value in values.items() if value is False)
    operands = Load(slot, span), Const(failing, span, make_list_type(slot.type))
    return make_not(Apply(ops.IN, operands, BOOLEAN, span), span)


def _build_effect_test(test: Term) -> Term | None:
    """Return a test that cannot raise, for one such as `effect[who] > 0`."""
    if not (isinstance(test, Apply) and test.op in (ops.COMPARE[">"], ops.COMPARE[">="])):
        return None
    match as_entry(test.args[0]), test.args[1]:
        case (record, Load() as key), Const(int()) if _has_integer_entries(record):
            is_true = make_literal(True, test.span)
            return If((make_none_test(key), is_true, test), BOOLEAN, test.span)
    return None


def _is_false(term: Term) -> bool:
    return isinstance(term, Const) and term.value is False


def _has_integer_entries(record: Term) -> bool:
    if isinstance(record, Const):  # An effect that was folded.
        return record.value is not None and all(type(entry) is int for entry in record.value[1:])
    return isinstance(record, Load) and record.slot.is_effect
