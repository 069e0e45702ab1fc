"""The distribution of a standalone expression."""

from collections import Counter
from contextlib import suppress
from random import Random

from hackdsl.diagnostics import BudgetError
from hackdsl.ir.evaluation_errors import EVALUATION_ERRORS, convert_evaluation_error
from hackdsl.ir.terms import Roll, Term
from hackdsl.limits import Budget
from hackdsl.runtime.sampling import SamplingCompiler, SamplingHost
from hackdsl.runtime.setup import Setup
from hackdsl.runtime.standalone_expr import build_standalone_term
from hackdsl.solver.explore.chance_events import compute_distribution
from hackdsl.solver.explore.enumerator import Enumerator
from hackdsl.solver.results import Spread, build_sampled_spread
from hackdsl.values import Value

_MAX_SAMPLES = 100_000
_MIN_SAMPLES = 100


def compute_expression_spread(setup: Setup, budget: Budget) -> Spread:
    term = build_standalone_term(setup)
    try:
        try:
            return Spread(compute_distribution(term, setup.make_frame(Enumerator(budget))))
        except BudgetError as error:
            return _sample_spread(setup, term, error, Budget(budget.limit.maximum // 10))
    except EVALUATION_ERRORS as error:
        raise convert_evaluation_error(term.span, error) from None


def _sample_spread(setup: Setup, term: Term, budget_error: BudgetError, budget: Budget) -> Spread:
    random = Random(0).random
    host = SamplingHost(random)
    code, frame = SamplingCompiler(random).compile_term(term), setup.make_frame(host)
    counts: Counter[Value] = Counter()
    cost = sum(1 + isinstance(subterm, Roll) * 8 for subterm in term.walk()) // 2
    with suppress(BudgetError):
        for _ in range(_MAX_SAMPLES):
            host.work = 0
            counts[code(frame)] += 1
            budget.charge_work(cost + host.work)
    sample_count = counts.total()
    if sample_count < _MIN_SAMPLES:
        raise budget_error
    method = f"past the budget, so estimated from {sample_count:,} rolls"
    return build_sampled_spread(counts, sample_count, method)
