"""Best play from a graph that the closures explore, one state or belief at a time."""

from hackdsl.diagnostics import LimitError
from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.graph_values import GraphValues
from hackdsl.solver.evaluate.hints import build_hints
from hackdsl.solver.evaluate.monte_carlo import estimate_guided_odds
from hackdsl.solver.evaluate.policies import create_policy
from hackdsl.solver.evaluate.policy_evaluation import (
    build_policy_graph,
    compute_exact_mean,
    exclude_measured_counters,
    is_tie_dependent,
)
from hackdsl.solver.evaluate.sampled_odds import intersect_bounds
from hackdsl.solver.explore.beliefs import BeliefGraph
from hackdsl.solver.explore.choices import LabelledMove
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import (
    TRIVIAL_BOUNDS,
    Hint,
    MoveValue,
    Odds,
    Spread,
    StateLimitError,
    UnsupportedProblemError,
    as_fraction,
    is_wide,
)
from hackdsl.solver.solution import Policy, Position, Solution
from hackdsl.values import Number

_UNCONVERGED_REASON = "this follows the best play that was found, which may not be the best of all"
_ZERO_PRIOR_REASON = (
    "a secret has a value that the players cannot expect; once they have ruled out all the others, "
    "they are taken to know it, so this is a ceiling"
)


class ClosureGraphSolution(Solution):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._opening: GraphValues | None = None
        self._is_over_budget = False  # Whether the last hint's exploration was cut short.

    def compute_odds(self, setup: Setup) -> Odds:
        problem = self.problem
        self._opening = opening = GraphValues(problem.graph, problem.objective, problem.solver)
        if opening.is_inconclusive:
            error = opening.limit_error
            raise error if error and error.is_rule_limit else StateLimitError
        if not (isinstance(problem.graph, BeliefGraph) and problem.overridden_secrets):
            return opening.odds
        graph = build_policy_graph(problem.setup, problem, problem.objective, opening.estimate)
        followed = GraphValues(graph, problem.objective)
        if followed.is_inconclusive:
            raise StateLimitError
        if not opening.has_converged:
            return followed.odds.with_trivial_bounds(_UNCONVERGED_REASON)
        if isinstance(graph, BeliefGraph) and graph.has_empty_belief:
            return followed.odds.with_trivial_bounds(_ZERO_PRIOR_REASON)
        return followed.odds

    def compute_spread(self, setup: Setup, odds: Odds) -> Spread:
        problem, opening = self.problem, self._opening
        assert opening
        objective = exclude_measured_counters(problem.objective, setup)
        graph = build_policy_graph(setup, problem, objective, opening.estimate)
        measured = GraphValues(graph, objective)
        spread = measured.compute_spread(
            (measured.odds.method or odds.method) if opening.has_converged else _UNCONVERGED_REASON
        )
        if odds.exact and not spread.exact:
            spread.exact_mean = compute_exact_mean(setup, problem)
        spread.tied = opening.has_converged and self.is_tie_dependent(setup)
        return spread

    def is_tie_dependent(self, setup: Setup) -> bool:
        return is_tie_dependent(setup, self.problem)

    def create_policy(
        self, setup: Setup, game_count: int, mistake_probability: float = 0
    ) -> Policy:
        problem = self.problem
        return create_policy(setup, problem, game_count, mistake_probability, problem.budget)

    def refine_estimate(self, setup: Setup, estimate: Odds) -> Odds:
        opening = self._opening
        if opening is None or self.problem.overridden_secrets:
            return estimate
        if opening.estimate and estimate.win < opening.odds.bounds["win"][0]:
            guided_odds = estimate_guided_odds(setup, self.problem, opening.estimate)
            estimate = guided_odds if guided_odds and guided_odds.win > estimate.win else estimate
        return intersect_bounds(estimate, opening.odds.bounds)

    def compute_hints(self, position: Position) -> list[Hint]:
        self._is_over_budget = False
        hints = build_hints(self.problem, position, self.evaluate_moves)
        if self._is_over_budget and any(is_wide(hint.bounds) for hint in hints):
            raise StateLimitError
        return hints

    def evaluate_moves(
        self, node: int, moves: list[LabelledMove], accrued_reward: Number
    ) -> list[MoveValue]:
        """Return exact values, or else what the explored part of the graph proves."""
        graph, targets = self.problem.graph, [move.target for move in moves]
        try:
            if graph.explore([node, *targets]) and not graph.is_truncated:
                return self._compute_exact_values(node, targets, accrued_reward)
        except LimitError:
            self._is_over_budget = True
        return self._bound_values(node, targets, accrued_reward)

    def _compute_exact_values(
        self, node: int, targets: list[int], accrued_reward: Number
    ) -> list[MoveValue]:
        solver, objective = self.problem.solver, self.problem.objective
        best_targets = solver.get_best_targets(node)

        def evaluate_target(target: int) -> MoveValue:
            win, score = as_fraction(solver.compute_value(target, objective.goal_index)), None
            if objective.score_index is not None:
                reward = accrued_reward and accrued_reward * solver.compute_termination_probability(
                    target
                )
                score = as_fraction(solver.compute_value(target, objective.score_index) + reward)
            return MoveValue(win, score, None, target in best_targets)

        return list(map(evaluate_target, targets))

    def _bound_values(
        self, node: int, targets: list[int], accrued_reward: Number
    ) -> list[MoveValue]:
        from hackdsl.solver.graph.vectorised.partial_bounds import PartialBounds

        self.problem.budget.reset()
        try:
            bounds = PartialBounds(self.problem.graph, self.problem.objective)
            return bounds.evaluate_moves(node, targets, accrued_reward)
        except UnsupportedProblemError:
            values = self._compute_exact_values(node, targets, accrued_reward)
            return [value._replace(bounds=TRIVIAL_BOUNDS) for value in values]
