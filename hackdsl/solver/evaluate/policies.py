"""Choose the executor for a policy that needs no compiled solution."""

from contextlib import suppress

from hackdsl.diagnostics import HackdslError, LimitError
from hackdsl.ir.plan import Plan
from hackdsl.limits import Budget
from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.simulation import Simulator
from hackdsl.solver.explore.perfect_information import PerfectInformationGraph, can_compile
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import UnsupportedProblemError
from hackdsl.solver.solution import Policy
from hackdsl.util.gc_pause import pause_gc

# In the units of `Simulator.work`: about what importing and compiling a kernel costs.
KERNEL_START_WORK = 200_000
_PROBE_GAMES, _PROBE_STEPS = 4, 5_000


@pause_gc()
def create_policy(
    setup: Setup,
    problem: Problem | None,
    game_count: int,
    mistake_probability: float,
    budget: Budget,
) -> Policy:
    """Return the tactics in force and then the best play of `problem`, or random play if None."""
    plan = setup.build_folded_plan()
    simulator = Simulator(setup, problem, mistake_probability, budget, folded_plan=plan)
    is_perfect = problem is None or isinstance(problem.graph, PerfectInformationGraph)
    if is_perfect and can_compile(setup.plan) and _is_worth_compiling(setup, plan, game_count):
        from hackdsl.solver.evaluate.kernel_policy import compile_policy

        with suppress(UnsupportedProblemError, LimitError):
            return compile_policy(plan, problem, mistake_probability, simulator)
    return simulator


def _is_worth_compiling(setup: Setup, folded_plan: Plan, game_count: int) -> bool:
    """Judge by counted work, so that the executor, and so the dice, are the same anywhere."""
    probe, work = Simulator(setup, None, 0, Budget(), folded_plan=folded_plan), 0
    probe.max_steps = _PROBE_STEPS
    probe.rng.seed(0)
    for _ in range(_PROBE_GAMES):
        probe.work = _PROBE_STEPS
        # An error is reported only if the real games meet it.
        with suppress(HackdslError):
            probe.play_game()
        work += probe.work
        if work * game_count > KERNEL_START_WORK * _PROBE_GAMES:
            return True
    return False
