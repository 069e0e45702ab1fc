"""The odds of a game with noisy clues, whose beliefs are explored in arrays."""

from hackdsl.runtime.setup import Setup
from hackdsl.solver.explore.belief_batches import BeliefBatchExplorer
from hackdsl.solver.explore.beliefs import BeliefGraph
from hackdsl.solver.graph.vectorised.answers import build_odds
from hackdsl.solver.graph.vectorised.array_graph import BYTES_PER_UNIT
from hackdsl.solver.graph.vectorised.best_play import ArraySolver
from hackdsl.solver.results import Odds, UnsupportedProblemError
from hackdsl.solver.solution import Solution


class BeliefBatchSolution(Solution):
    def compute_odds(self, setup: Setup) -> Odds:
        beliefs, budget, objective = self.problem.graph, self.problem.budget, self.problem.objective
        assert isinstance(beliefs, BeliefGraph)
        explorer = BeliefBatchExplorer(beliefs, BYTES_PER_UNIT * budget.limit.maximum)
        roots, graph = explorer.explore_from(beliefs.get_root())
        del explorer
        budget.reset()
        solver = ArraySolver(graph, objective.criteria, budget)
        if not solver.has_converged(roots):
            raise UnsupportedProblemError
        root_values = solver.solve(roots, objective.exact or None)
        return build_odds(solver, root_values, objective, setup.plan)
