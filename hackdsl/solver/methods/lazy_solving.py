"""Best play of a game that is too wide to list, solved one sampled game at a time."""

from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.monte_carlo import estimate_by_lazy_solving
from hackdsl.solver.results import Odds, UnsupportedProblemError
from hackdsl.solver.solution import Solution


class LazySolution(Solution):
    is_solved = False

    def compute_odds(self, setup: Setup) -> Odds:
        if odds := estimate_by_lazy_solving(setup, self.problem):
            return odds
        raise UnsupportedProblemError
