"""The values of a graph that the closures explore: exact if possible, and otherwise bounded."""

from fractions import Fraction
from typing import TYPE_CHECKING

from hackdsl.diagnostics import LimitError
from hackdsl.solver.evaluate.policy_evaluation import (
    as_spread,
)
from hackdsl.solver.explore.choices import ChoiceGraph
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.graph.best_play import GraphSolver
from hackdsl.solver.objective import Objective
from hackdsl.solver.results import (
    NONTERMINATING_OUTCOME,
    TRUNCATION_REASON,
    Odds,
    Spread,
    UnsupportedProblemError,
    as_fraction,
    is_wide,
)

if TYPE_CHECKING:
    from hackdsl.solver.graph.vectorised.partial_bounds import PartialBounds

_OVER_BUDGET_REASON = "past the budget, so these are only what the part explored makes certain"
_TRUNCATED_PLAY_REASON = (
    "some play was cut off, and counts as endless; that may have changed the moves"
)


class GraphValues:
    """The values of one graph, as precise as the budget allows."""

    def __init__(
        self, graph: ChoiceGraph, objective: Objective, solver: GraphSolver | None = None
    ) -> None:
        self.estimate: PartialBounds | None = None
        self.is_over_budget = False
        self.limit_error: LimitError | None = None  # The error that stopped exploration.
        self.has_converged = True  # Whether more work could not change the policy.
        self._graph, self._objective = graph, objective
        self._solver = solver or GraphSolver(graph, objective.criteria, graph.budget)
        graph.budget.reset()
        self._root = graph.get_root()
        try:
            if graph.explore([self._root]) and not graph.is_truncated:
                self.odds = self._solve_exactly()
                return
        except LimitError as error:
            self.is_over_budget, self.limit_error = True, error.with_traceback(None)
        except KeyboardInterrupt:
            self.is_over_budget = True
            graph.budget.interrupt()
        self.odds = self._estimate_odds(
            _OVER_BUDGET_REASON if self.is_over_budget else TRUNCATION_REASON
        )

    @property
    def is_inconclusive(self) -> bool:
        """Whether too much of the graph is unexplored for `odds` to be the result."""
        if self._objective.exact or self.has_converged:
            return False
        return self.is_over_budget or is_wide(self.odds.bounds["win"])

    def _solve_exactly(self) -> Odds:
        graph, objective, score = self._graph, self._objective, None
        if objective.score_index is not None:
            score = as_fraction(self._solver.compute_value(self._root, objective.score_index))
        terminals = (
            (graph.keys[node], probability)
            for node, probability in self._solver.compute_terminal_probabilities(self._root).items()
        )
        self._terminal_probabilities = {
            key: as_fraction(probability)
            for key, probability in terminals
            if isinstance(key, Terminal)
        }
        probabilities = dict.fromkeys(graph.machine.plan.rules.outcomes, Fraction(0))
        for terminal, probability in self._terminal_probabilities.items():
            probabilities[terminal.outcome] += probability
        if nontermination_probability := 1 - sum(probabilities.values(), Fraction(0)):
            probabilities[NONTERMINATING_OUTCOME] = nontermination_probability
        win = sum((probabilities[name] for name in objective.goal), Fraction(0))
        return Odds(win, probabilities, objective.goal, score=score)

    def _estimate_odds(self, method: str) -> Odds:
        from hackdsl.solver.graph.vectorised.partial_bounds import PartialBounds

        try:
            estimate = PartialBounds(self._graph, self._objective)
            odds = estimate.compute_odds(self._root, method)
            self.has_converged = odds.has_converged
        except UnsupportedProblemError:
            self._graph.budget.reset()
            if self.is_over_budget:
                self.has_converged, self._terminal_probabilities = False, {}
                return Odds(Fraction(0), {}, self._objective.goal).with_trivial_bounds(method)
            return self._solve_exactly().with_trivial_bounds(_TRUNCATED_PLAY_REASON)
        self.estimate = estimate
        return odds

    def compute_spread(self, method: str | None) -> Spread:
        return as_spread(
            self.estimate.compute_terminal_probabilities(self._root)
            if self.estimate
            else self._terminal_probabilities,
            method,
        )
