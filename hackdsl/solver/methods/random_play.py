"""The odds of random play: the last resort, when no better play can be found."""

from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.graph_values import GraphValues
from hackdsl.solver.evaluate.monte_carlo import estimate_random_odds
from hackdsl.solver.evaluate.policy_evaluation import build_policy_graph, exclude_measured_counters
from hackdsl.solver.problem import MIXED_STRATEGY_REASON
from hackdsl.solver.results import Odds
from hackdsl.solver.solution import Solution

_MIXED_METHOD = (
    f"{MIXED_STRATEGY_REASON}; the figures are for random play, and the bounds for best play"
)


class RandomPlaySolution(Solution):
    is_solved = False

    def compute_odds(self, setup: Setup) -> Odds:
        problem = self.problem
        if problem.needs_equilibrium:
            # Such a game may be small, so that its random play can be solved in full.
            objective = exclude_measured_counters(problem.objective, setup)
            values = GraphValues(build_policy_graph(setup, problem, objective), objective)
            if not values.is_inconclusive:
                spread = values.compute_spread(_MIXED_METHOD) if setup.plan.measure else None
                return values.odds.with_trivial_bounds(_MIXED_METHOD)._replace(
                    of=spread, play="random"
                )
            problem.budget.reset()
        return estimate_random_odds(setup, problem)
