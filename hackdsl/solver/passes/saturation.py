"""Find unbounded vars that can be saturated at a threshold.

If a var only increases and is only compared with constants, all its values above the largest
constant are equivalent. The same holds below the smallest for a var that only decreases.
"""

from collections.abc import Iterator
from math import ceil, floor, inf
from typing import NamedTuple

from hackdsl.diagnostics import LimitError
from hackdsl.ir.abstract_values import Interval, get_hull, make_singleton
from hackdsl.ir.plan import Plan, Statement, collect_statements, find_reachable_blocks
from hackdsl.ir.slots import Slot
from hackdsl.ir.terms import Apply, Call, Const, Load, Lookup, Term, collect_reads
from hackdsl.limits import Budget
from hackdsl.solver.passes.counters import compute_slope
from hackdsl.values import Number, Value

_WORK_LIMIT = 200_000


class Saturation(NamedTuple):
    """All values beyond one of these ends have the same future as that end."""

    low: float
    high: float

    def clamp(self, value: Value) -> Value:
        return None if value is None else max(self.low, min(value, self.high))


def find_saturations(plan: Plan) -> dict[Slot, Saturation]:
    """Return the ends of each var that can be saturated. `plan` must be pruned."""
    candidates = {
        var.slot for var in plan.vars.values() if var.slot.type.kind == "number" and not var.bounds
    }
    statements = collect_statements(find_reachable_blocks(plan)) if candidates else []
    updates: dict[Slot, list[Term]] = {}
    terms = [term for term in (plan.score, plan.measure) if term]
    for statement in statements:
        if (
            statement.slot
            and statement.slot in candidates
            and compute_slope(statement.term, statement.slot) == 1
        ):
            updates.setdefault(statement.slot, []).append(statement.term)
            # The increment may read other vars.
            candidates -= statement.term.uses.reads - {statement.slot}
        else:
            terms.append(statement.term)
    if not (candidates := candidates & updates.keys()):
        return {}
    terms += [
        term for block in find_reachable_blocks(plan) for term in block.get_terminator_terms()
    ]
    thresholds: dict[Slot, list[Number]] = {}
    for slot, constant in _iter_reads(terms, candidates):
        if constant is None:
            candidates.discard(slot)
        else:
            thresholds.setdefault(slot, []).append(constant.value)
    clamps = {}
    for slot in candidates & thresholds.keys():
        constants = [threshold for threshold in thresholds[slot] if threshold is not None] or [0]
        increments = _bound_increments(slot, updates[slot], statements)
        if increments and all(increment.low >= 0 for increment in increments):
            clamps[slot] = Saturation(-inf, floor(max(constants)) + 1)
        elif increments and all(increment.high <= 0 for increment in increments):
            clamps[slot] = Saturation(ceil(min(constants)) - 1, inf)
    return clamps


def _iter_reads(terms: list[Term], slots: set[Slot]) -> Iterator[tuple[Slot, Const | None]]:
    """Yield each read of `slots`, with the constant it is compared with, or None for other uses."""
    visited: set[Term] = set()
    while terms:
        if (term := terms.pop()) in visited or slots.isdisjoint(term.uses.reads):
            continue
        visited.add(term)
        match term:
            case Apply(
                op, (Load(slot), Const() as constant) | (Const() as constant, Load(slot))
            ) if op.is_comparison:
                yield slot, constant
                continue
            case Load(slot):
                yield slot, None
            case Call(function):
                terms += [function.value, *(let for _, let in function.lets)]
            case Lookup(table):
                terms += table.terms
        terms += term.args


def _bound_increments(
    slot: Slot, updates: list[Term], statements: list[Statement]
) -> list[Interval]:
    """Return the range of each update's increment to `slot`, or [] if the budget is exceeded."""
    from hackdsl.ir.abstract_evaluator import AbstractEvaluator, Environment

    evaluator, environment = AbstractEvaluator(Budget(_WORK_LIMIT)), Environment()
    lets = {
        statement.slot: statement.term
        for statement in statements
        if statement.slot and statement.slot.kind == "let"
    }
    try:
        for let in sorted(
            collect_reads(updates) & lets.keys(), key=lambda let_slot: let_slot.index
        ):
            environment = environment | {let: evaluator.evaluate(lets[let], environment)}
        return [
            get_hull(evaluator.evaluate(update, environment | {slot: make_singleton(0)}))
            for update in updates
        ]
    except LimitError:
        return []
