"""Find whether a subgame can be played again once it has ended.

If it cannot, its carried vars are dead, which can spare the solver a secret or a larger state.
"""

from collections.abc import Sequence

from hackdsl.check.subgames.instance import SubgameInstance
from hackdsl.diagnostics import LimitError
from hackdsl.ir.abstract_evaluator import AbstractEvaluator
from hackdsl.ir.abstract_values import make_singleton
from hackdsl.ir.graphs import iter_reachable
from hackdsl.ir.plan import Block, Branch
from hackdsl.ir.terms import Term
from hackdsl.limits import Budget

_MAX_WORK = 200_000


def can_restart(instance: SubgameInstance) -> bool:
    """Search the host's blocks, in which each call still jumps straight to its continuation."""
    budget = Budget(_MAX_WORK)
    try:
        return any(_can_reach_call(instance, name, budget) for name in instance.plan.rules.outcomes)
    except (LimitError, RecursionError):
        return True


def _can_reach_call(instance: SubgameInstance, outcome: str, budget: Budget) -> bool:
    evaluator, slot = AbstractEvaluator(budget), instance.outcome_slot

    def is_always(test: Term | None, expected: bool) -> bool:
        if test is None or test.uses.reads != {slot}:
            return False
        return evaluator.evaluate(test, {slot: make_singleton(outcome)}) == make_singleton(expected)

    def get_feasible_successors(block: Block) -> Sequence[Block]:
        budget.charge_work(1)
        if isinstance(branch := block.terminator, Branch):
            edges = ((branch.then, False), (branch.otherwise, True))
            return [target for target, bypass in edges if not is_always(branch.test.term, bypass)]
        if block.moves:
            return [move.target for move in block.moves if not is_always(move.when, False)]
        return block.get_successors()

    sites = instance.call_sites
    reachable = iter_reachable([site.continuation for site in sites], get_feasible_successors)
    return not {site.block for site in sites}.isdisjoint(reachable)
