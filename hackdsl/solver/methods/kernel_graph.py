"""Best play of a game with no secrets, from a graph that a kernel explores and numpy solves."""

from functools import cached_property, partial

import numpy as np

from hackdsl.runtime.host import Frame
from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.hints import build_hints
from hackdsl.solver.evaluate.kernel_measures import enumerate_measure
from hackdsl.solver.evaluate.kernel_policy import KernelPolicy
from hackdsl.solver.explore.choices import LabelledMove
from hackdsl.solver.explore.kernel_search import EXPORTS, explore_and_bound
from hackdsl.solver.graph.vectorised.answers import build_odds, compute_move_values
from hackdsl.solver.graph.vectorised.arrays import Array
from hackdsl.solver.graph.vectorised.best_play import PLAYED, ArraySolver, RootValues
from hackdsl.solver.kernel.enumeration import EnumeratingProgram
from hackdsl.solver.kernel.playouts import PlayoutProgram
from hackdsl.solver.kernel.program import Kernel
from hackdsl.solver.kernel.routines import breadth_first, playouts
from hackdsl.solver.kernel.state_graph import StateGraph
from hackdsl.solver.objective import prune_to_payoff
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import Hint, MoveValue, Odds, Spread, UnsupportedProblemError
from hackdsl.solver.solution import Policy, Position, Solution
from hackdsl.values import Number

# Past this size, a hint is given in decimals, so that each comes at once.
_MAX_EDGES_IN_EXACT_HINTS = 2_500_000


class KernelGraphSolution(Solution):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._kernel = Kernel(problem.setup.build_folded_plan(), problem.budget)
        self._solver: ArraySolver | None = None

    @cached_property
    def _graph(self) -> StateGraph:
        pruned_plan, counters = (
            self.problem.graph.machine.pruned_plan,
            self.problem.objective.counters,
        )
        return StateGraph(EnumeratingProgram(self._kernel, pruned_plan, counters, EXPORTS))

    def _solve_from(self, position: tuple[Frame, int] | None) -> tuple[Array, ArraySolver]:
        roots = np.array([self._graph.add_root(position)], np.intp)
        solver = self._solver
        if not (solver and roots[0] < len(solver.graph) and solver.has_converged(roots)):
            self._solver = solver = None
            self._solver = solver = explore_and_bound(
                self._graph, position, roots, self.problem.objective.criteria, self.problem
            )
        return roots, solver

    @cached_property
    def _opening(self) -> tuple[ArraySolver, RootValues]:
        roots, solver = self._solve_from(None)
        return solver, solver.solve(roots, self.problem.objective.exact or None)

    def compute_odds(self, setup: Setup) -> Odds:
        return build_odds(*self._opening, self.problem.objective, setup.plan)

    def compute_spread(self, setup: Setup, odds: Odds) -> Spread:
        ranks_address = self._graph.install_guide(self._opening[1].ranks)
        follow = partial(self._graph.select_guide, ranks_address)
        spread, is_tied, mean = enumerate_measure(
            setup, self.problem.objective, self._graph.program, follow, odds.method
        )
        spread = spread or super().compute_spread(setup, odds)
        spread.tied, spread.exact_mean = is_tied, None if spread.exact else mean
        return spread

    def compute_hints(self, position: Position) -> list[Hint]:
        return build_hints(self.problem, position, self._evaluate_moves)

    def _evaluate_moves(
        self, node: int, moves: list[LabelledMove], accrued_reward: Number
    ) -> list[MoveValue]:
        roots, solver = self._solve_from(self.problem.graph.restore_state(node))
        nodes = np.append(roots, solver.graph.get_successors(roots)).tolist()
        if len(nodes) != 1 + len(moves):
            raise UnsupportedProblemError
        exact = None if len(solver.graph.targets) < _MAX_EDGES_IN_EXACT_HINTS else False
        return compute_move_values(solver, self.problem.objective, nodes, accrued_reward, exact)

    def create_policy(
        self, setup: Setup, game_count: int, mistake_probability: float = 0
    ) -> Policy:
        solver, root_values = self._opening
        # Mistakes lead off the lines of best play.
        ranks = solver.all_ranks if mistake_probability else root_values.ranks
        select_guide = partial(self._graph.select_guide, self._graph.install_guide(ranks), PLAYED)
        self.problem.budget.reset()
        program = PlayoutProgram(
            self._kernel,
            prune_to_payoff(setup.build_folded_plan()),
            {playouts.select_move: breadth_first.select_ranked_move},
            guide=self._graph.program.codec,
        )
        return KernelPolicy(program, mistake_probability, select_guide)

    def release_memory(self) -> None:
        self._solver = None
        self.__dict__.pop("_opening", None)
        self._kernel.heap.store.close()
