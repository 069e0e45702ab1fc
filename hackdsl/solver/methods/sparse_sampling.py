"""Hints for a large game with formulas, from a smaller game that is solved in its place.

That game has a sample of each roll that has many results, and only the simpler formulas.
"""

from copy import copy

from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.hints import build_hints
from hackdsl.solver.explore.beliefs import BeliefGraph
from hackdsl.solver.explore.choices import LabelledMove
from hackdsl.solver.explore.formula.restricted_enumeration import RestrictedEnumerator
from hackdsl.solver.explore.perfect_information import PerfectInformationGraph
from hackdsl.solver.explore.sampled_rolls import SampledRollMachine
from hackdsl.solver.graph.best_play import GraphSolver
from hackdsl.solver.methods.closure_graph import ClosureGraphSolution
from hackdsl.solver.results import TRIVIAL_BOUNDS, Hint, MoveValue, Odds, UnsupportedProblemError
from hackdsl.solver.solution import Position, Solution
from hackdsl.values import Number

# The most operands in a formula for this move, and for a later one.
_CURRENT_OPERAND_COUNT, _LATER_OPERAND_COUNT = 4, 3
_MAX_WORK = 1_500_000  # Somebody is waiting at the table.


class SparseSamplingSolution(Solution):
    is_solved = False

    def compute_odds(self, setup: Setup) -> Odds:
        raise UnsupportedProblemError

    def compute_hints(self, position: Position) -> list[Hint]:
        problem, machine = copy(self.problem), self.problem.graph.machine
        budget, objective = problem.budget, problem.objective
        machine = SampledRollMachine(machine.pruned_plan, budget, machine.observation_spec)
        enumerator = RestrictedEnumerator(budget, _CURRENT_OPERAND_COUNT)
        machine.tactics.formula_enumerator = enumerator
        graph_class = BeliefGraph if machine.observation_spec else PerfectInformationGraph
        problem.graph = graph_class(machine, objective)
        problem.solver = GraphSolver(problem.graph, objective.criteria, budget)

        def evaluate_moves(
            node: int, moves: list[LabelledMove], accrued_reward: Number
        ) -> list[MoveValue]:
            problem.graph.ensure_expanded(node)
            enumerator.max_operand_count = _LATER_OPERAND_COUNT
            with budget.cap_work(_MAX_WORK):
                return ClosureGraphSolution(problem).evaluate_moves(node, moves, accrued_reward)

        hints = build_hints(problem, position, evaluate_moves)
        if all(hint.bounds == TRIVIAL_BOUNDS for hint in hints):
            raise UnsupportedProblemError  # Too little was explored to rank the moves.
        # The smaller game's bounds do not hold for the real one.
        return [hint._replace(bounds=TRIVIAL_BOUNDS) for hint in hints]
