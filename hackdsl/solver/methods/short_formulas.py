"""Learned play of a game with formulas, which writes only short calculations."""

from hackdsl.diagnostics import PlayError
from hackdsl.runtime.setup import Setup
from hackdsl.solver.methods.learned import LearnedSolution
from hackdsl.solver.passes.short_formulas import restrict_to_short_formulas
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import Odds, UnsupportedProblemError
from hackdsl.solver.solution import Solution


class ShortFormulaSolution(Solution):
    is_solved = False

    def compute_odds(self, setup: Setup) -> Odds:
        if not (plan := restrict_to_short_formulas(setup.plan)):
            raise UnsupportedProblemError
        setup, problem = setup._replace(plan=plan), self.problem
        objective = problem.objective._replace(ratings={})
        restricted = Problem(
            setup, objective, problem.budget, disclosed_slots=problem.disclosed_slots
        )
        try:
            return LearnedSolution(restricted).compute_odds(setup)
        except PlayError:
            # The rules may reject every short formula.
            raise UnsupportedProblemError from None
