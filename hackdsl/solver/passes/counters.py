"""Find vars that are only incremented or decremented, and their coefficients in a term.

Such a counter need not be part of the state: a step's increment is a reward on that step.
"""

from collections.abc import Mapping, Set

from hackdsl.ir.graphs import find_strong_components
from hackdsl.ir.operations import Operation
from hackdsl.ir.plan import Block, Plan, Statement, collect_statements, find_reachable_blocks
from hackdsl.ir.slots import Slot, Slots
from hackdsl.ir.terms import Apply, Call, Const, If, Load, Reveal, Term, collect_reads
from hackdsl.runtime.host import Frame
from hackdsl.values import Number, Value


def compute_slope(term: Term, slot: Slot) -> Number | None:
    """Return the derivative of `term` with respect to `slot`, or None if it is not constant."""
    if slot not in term.uses.reads:
        return 0
    match term:
        case Load():
            return 1
        case Reveal((inner,)):
            return compute_slope(inner, slot)
        case Call(function) if not function.params and not function.lets:
            return compute_slope(function.value, slot)
        case If((test, then, otherwise)) if slot not in test.uses.reads:
            return (
                then_slope
                if (then_slope := compute_slope(then, slot)) == compute_slope(otherwise, slot)
                else None
            )
        case Apply(Operation(signs=(_, *_) as signs), args):
            slopes = [
                arg_slope for arg in args if (arg_slope := compute_slope(arg, slot)) is not None
            ]
            if len(slopes) == len(args):
                return sum(sign * arg_slope for sign, arg_slope in zip(signs, slopes, strict=True))
        case Apply(op, (Const(factor), inner) | (inner, Const(factor))) if factor:
            if (
                term.args.index(inner) in op.proportional_args
                and (coefficient := compute_slope(inner, slot)) is not None
            ):
                scaled: Number = op.function(coefficient, factor)
                return scaled
    return None


def find_pure_counters(plan: Plan, printed: Set[Statement] = frozenset()) -> Slots:
    """Return the numeric vars that are never reset, nor read except as text in `printed`."""
    read_slots: set[Slot] = set()
    for block in plan.blocks:
        read_slots |= collect_reads(block.get_terminator_terms())
        for statement in block.statements:
            term, slot = statement.term, statement.slot
            read_slots |= collect_reads([statement.audience])
            if statement in printed:
                read_slots |= collect_reads(
                    placeholder for placeholder in term.args if not isinstance(placeholder, Load)
                )
            elif slot is None or statement.is_initialiser:
                read_slots |= term.uses.reads
            elif compute_slope(term, slot) == 1:
                read_slots |= term.uses.reads - {slot}
            else:
                read_slots |= term.uses.reads | {slot}
    return (
        frozenset(var.slot for var in plan.vars.values() if var.slot.type.kind == "number")
        - read_slots
    )


def find_loop_counters(plan: Plan) -> Slots:
    """Return the counters updated in a loop. `plan` must be pruned, as text counts as a read."""
    loops = (
        component
        for component, is_cycle in find_strong_components(
            find_reachable_blocks(plan), Block.get_successors
        )
        if is_cycle
    )
    return find_pure_counters(plan).intersection(
        statement.slot for loop in loops for statement in collect_statements(loop)
    )


def find_linear_counters(plan: Plan, term: Term) -> dict[Slot, Number]:
    """Return each loop counter that has a nonzero constant coefficient in `term`."""
    slopes = {slot: compute_slope(term, slot) for slot in find_loop_counters(plan)}
    return {slot: coefficient for slot, coefficient in slopes.items() if coefficient}


def extract_reward(frame: Frame, coefficients: Mapping[int, Number]) -> Value:
    """Reset the counters in `coefficients` to 0, and return their contribution to the score."""
    reward: Value = 0
    for slot_index, coefficient in coefficients.items():
        if frame[slot_index]:
            reward, frame[slot_index] = reward + coefficient * frame[slot_index], 0
    return reward
