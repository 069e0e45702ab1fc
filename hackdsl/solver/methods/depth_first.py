"""Best play of a game with no secrets or cycles, in decimals with certain bounds."""

from fractions import Fraction
from functools import cached_property

from hackdsl.runtime.host import Frame
from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.hints import build_hints
from hackdsl.solver.evaluate.kernel_policy import KernelPolicy
from hackdsl.solver.explore.choices import LabelledMove
from hackdsl.solver.kernel import sizing
from hackdsl.solver.kernel.depth_first import DepthFirstSolver, Enclosure, Values
from hackdsl.solver.kernel.enumeration import EnumeratingProgram
from hackdsl.solver.kernel.playouts import PlayoutProgram
from hackdsl.solver.kernel.program import Kernel
from hackdsl.solver.kernel.routines import depth_first, playouts
from hackdsl.solver.objective import SCORE, Criterion, prune_to_payoff
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import (
    DECIMALS_REASON,
    Bounds,
    Hint,
    MoveValue,
    Odds,
    StateLimitError,
    UnsupportedProblemError,
    round_bounds_outwards,
    round_decimal,
)
from hackdsl.solver.solution import Policy, Position, Solution
from hackdsl.values import Number

# The search is tried only if the budget has this many units for each state that samples predict.
# A state costs under one unit, but samples miss most of the states of a long game.
_UNITS_PER_PREDICTED_STATE = 10
_TOLERANCE = Fraction(1, 10**9)


class DepthFirstSolution(Solution):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._kernel = Kernel(problem.setup.build_folded_plan(), problem.budget)
        self._solver: DepthFirstSolver | None = None

    def _get_solver(self, position: tuple[Frame, int] | None) -> DepthFirstSolver:
        problem, kernel = self.problem, self._kernel
        if self._solver is None:
            pruned_plan, counters = problem.graph.machine.pruned_plan, problem.objective.counters
            estimate = problem.size_estimate or sizing.estimate_size(
                EnumeratingProgram(kernel, pruned_plan, counters, sizing.EXPORTS), position
            )
            predicted_work = _UNITS_PER_PREDICTED_STATE * estimate.stored_state_count
            if predicted_work > problem.budget.limit.maximum:
                raise StateLimitError
            self._solver = DepthFirstSolver(
                kernel, pruned_plan, problem.objective, estimate.paged_columns
            )
        return self._solver

    def count_states(self, position: tuple[Frame, int] | None) -> tuple[int, int]:
        """Solve from `position`, and return the nodes and edges that have been searched."""
        return self._get_solver(position).count_states(position)

    @cached_property
    def _opening(self) -> Values:
        return self._get_solver(None).solve_start()

    def _get_probability(self, values: Values, outcomes: frozenset[str]) -> Enclosure:
        if Criterion(outcomes) in values or not outcomes:
            return values.get(Criterion(outcomes), Enclosure(Fraction(0), Fraction(0)))
        # The search leaves out only the last criterion, which the other outcomes determine.
        others = [
            self._get_probability(values, frozenset([name]))
            for name in self.problem.setup.plan.rules.outcomes
            if name not in outcomes
        ]
        return Enclosure(
            1 - sum((other.value for other in others), Fraction(0)),
            sum((other.radius for other in others), Fraction(0)),
        )

    def compute_odds(self, setup: Setup) -> Odds:
        values, goal = self._opening, self.problem.objective.goal
        probabilities = {
            name: self._get_probability(values, frozenset([name]))
            for name in setup.plan.rules.outcomes
        }
        win, score = self._get_probability(values, frozenset(goal)), values.get(SCORE)
        bounds = {"win": _bound_probability(win)}
        if score:
            bounds["score"] = _round_enclosure(score)
        bounds |= {name: _bound_probability(value) for name, value in probabilities.items()}
        primary = next(iter(values.values()))
        return Odds(
            _round_probability(win),
            {name: _round_probability(value) for name, value in probabilities.items()},
            goal,
            DECIMALS_REASON,
            bounds,
            score=score and round_decimal(score.value),
            has_converged=primary.radius < _TOLERANCE * max(Fraction(1), abs(primary.value)),
        )

    def compute_hints(self, position: Position) -> list[Hint]:
        return build_hints(self.problem, position, self._evaluate_moves)

    def _evaluate_moves(
        self, node: int, moves: list[LabelledMove], accrued_reward: Number
    ) -> list[MoveValue]:
        position = self.problem.graph.restore_state(node)
        values_by_move, best_index = self._get_solver(position).solve_moves(*position)
        if len(values_by_move) != len(moves):
            raise UnsupportedProblemError
        move_values = []
        for index, values in enumerate(values_by_move):
            win = self._get_probability(values, frozenset(self.problem.objective.goal))
            score = round_decimal(values[SCORE].value + accrued_reward) if SCORE in values else None
            move_values.append(
                MoveValue(
                    _round_probability(win), score, _bound_probability(win), index == best_index
                )
            )
        return move_values

    def create_policy(
        self, setup: Setup, game_count: int, mistake_probability: float = 0
    ) -> Policy:
        assert self._opening
        self.problem.budget.reset()
        program = PlayoutProgram(
            self._kernel,
            prune_to_payoff(setup.build_folded_plan()),
            {playouts.select_move: depth_first.select_solved_move},
            guide=self._get_solver(None).codec,
        )
        return KernelPolicy(program, mistake_probability)

    def release_memory(self) -> None:
        self._kernel.heap.store.close()


def _round_enclosure(enclosure: Enclosure) -> Bounds:
    value, radius = enclosure
    return round_bounds_outwards(value - radius, value + radius)


def _bound_probability(enclosure: Enclosure) -> Bounds:
    low, high = _round_enclosure(enclosure)
    return max(Fraction(0), low), min(Fraction(1), high)


def _round_probability(enclosure: Enclosure) -> Fraction:
    return max(Fraction(0), min(Fraction(1), round_decimal(enclosure.value)))
