"""The best play that can be learned, for a game that cannot be solved."""

from collections import Counter

from hackdsl.ir.terms import Term
from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.kernel_policy import KernelPolicy
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.learning import hints
from hackdsl.solver.learning.environment import Environment
from hackdsl.solver.learning.odds import build_odds, measure_strategy
from hackdsl.solver.learning.search import FULL_MEASUREMENT, StrategySearch
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import Hint, Odds, UnsupportedProblemError
from hackdsl.solver.solution import Policy, Position, Solution

# Somebody is waiting at the table for a hint or a bot's move, so those train on this fraction.
_INTERACTIVE_FRACTION, _MIN_INTERACTIVE_WORK = 1 / 4, 1_400_000


class LearnedSolution(Solution):
    is_solved = False

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        # By measure, as that is compiled into the game.
        self._searches: dict[Term | None, StrategySearch] = {}

    def get_search(self, measure: Term | None, is_interactive: bool = False) -> StrategySearch:
        if measure not in self._searches:
            search = StrategySearch(Environment(self.problem, measure))
            work = self.problem.budget.remaining
            if is_interactive:
                work = min(max(int(_INTERACTIVE_FRACTION * work), _MIN_INTERACTIVE_WORK), work)
            search.find_strategy(work, is_measured=not is_interactive)
            self._searches[measure] = search
        return self._searches[measure]

    def compute_odds(self, setup: Setup) -> Odds:
        """After Ctrl-C, measure the best strategy so far."""
        budget, tally = self.problem.budget, Counter[Terminal]()
        search = StrategySearch(Environment(self.problem, setup.plan.measure))
        work = budget.remaining
        try:
            search.find_strategy(work, is_measured=True)
            measure_strategy(search, tally, FULL_MEASUREMENT * work)
        except KeyboardInterrupt:
            if budget.is_interrupted:
                raise
            budget.interrupt()
            budget.reset()
            measure_strategy(search, tally, budget.remaining)
        self._searches[setup.plan.measure] = search
        return build_odds(search, tally)

    def compute_hints(self, position: Position) -> list[Hint]:
        if self.problem.needs_equilibrium:
            raise UnsupportedProblemError
        return hints.compute_hints(self.get_search(None, is_interactive=True), position)

    def compute_move_probabilities(self, position: Position) -> dict[str, float]:
        search = self.get_search(None, is_interactive=True)
        return hints.compute_move_probabilities(search, position)

    def create_policy(
        self, setup: Setup, game_count: int, mistake_probability: float = 0
    ) -> Policy:
        search = self.get_search(setup.plan.measure)
        program = search.environment.actual_program
        return KernelPolicy(
            program, mistake_probability, lambda: program.activate_strategy(search.strategy)
        )
