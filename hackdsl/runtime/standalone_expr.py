"""A standalone expression, as passed to `roll` or `odds`."""

from hackdsl.check.expressions import sum_if_pool
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Call, Const, FunctionDef, Term
from hackdsl.runtime.setup import Setup


def build_standalone_term(setup: Setup) -> Term:
    """Return the plan's measure, with each var that it reads bound to its initial value."""
    assert setup.plan.measure
    value = sum_if_pool(setup.plan.measure)
    required_slots = set(value.uses.reads)
    lets: list[tuple[Slot, Term]] = []
    for slot, statement, _, _ in reversed(list(setup.plan.vars.values())):
        if slot in required_slots:
            is_overridden = slot in setup.initial_values
            initial_value = (
                Const(setup.initial_values[slot], statement.span, slot.type)
                if is_overridden
                else statement.term
            )
            lets.insert(0, (slot, initial_value))
            required_slots |= initial_value.uses.reads
    return Call(FunctionDef("", (), lets, value), (), value.type, value.span) if lets else value
