"""Bound the score statically, so that the unexplored part of a graph can be bounded too."""

from contextlib import suppress
from math import inf

from hackdsl.diagnostics import LimitError
from hackdsl.ir.abstract_evaluator import AbstractEvaluator, Environment
from hackdsl.ir.abstract_values import get_hull, make_interval, make_singleton
from hackdsl.limits import Budget
from hackdsl.runtime.setup import Setup
from hackdsl.solver.results import Bounds, as_fraction

_MAX_WORK = 50_000


def find_score_range(setup: Setup) -> Bounds | None:
    """Return a range that contains the score in every state, or None if none is proven.

    Only the inputs and the vars' declared ranges are used, so the result also holds after a ruling.
    """
    assert setup.plan.score
    evaluator = AbstractEvaluator(Budget(_MAX_WORK))
    environment: Environment = {
        slot: make_singleton(value) for slot, value in setup.compute_constants().items()
    }
    with suppress(LimitError):
        for var in setup.plan.vars.values():
            if var.bounds and var.slot.type.kind == "number":
                low, high = (get_hull(evaluator.evaluate(term, environment)) for term in var.bounds)
                environment[var.slot] = make_interval(low.low, high.high, False, True)
        hull = get_hull(evaluator.evaluate(setup.plan.score, environment))
        if -inf < hull.low and hull.high < inf:
            return as_fraction(hull.low), as_fraction(hull.high)
    return None
