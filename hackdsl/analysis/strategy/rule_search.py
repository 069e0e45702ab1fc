"""Set up the search for one query: compile its features, and choose an evaluator."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from hackdsl.analysis.carried_secrets import prepend_prior_draw
from hackdsl.analysis.odds_query import OddsQuery, resolve_query
from hackdsl.analysis.strategy.actions import Action, find_actions
from hackdsl.analysis.strategy.candidates import Feature
from hackdsl.analysis.strategy.decision_graph import DecisionGraph
from hackdsl.analysis.strategy.decisions import Evaluator
from hackdsl.analysis.strategy.features import compile_features
from hackdsl.analysis.strategy.graph_evaluator import GraphEvaluator
from hackdsl.analysis.strategy.proposals import SearchSpace
from hackdsl.analysis.strategy.rule_lists import Rule, RuleList
from hackdsl.analysis.strategy.search import search_rule_lists
from hackdsl.diagnostics import LimitError
from hackdsl.encounters.compiled_ruleset import CompiledRuleset
from hackdsl.limits import Budget
from hackdsl.runtime.setup import apply_settings
from hackdsl.solver.explore.beliefs import BeliefGraph
from hackdsl.solver.explore.perfect_information import can_compile
from hackdsl.solver.literal_secrets import find_literal_starts
from hackdsl.solver.objective import build_objective, has_opponent
from hackdsl.solver.problem import Problem

if TYPE_CHECKING:
    from hackdsl.analysis.strategy.kernel_evaluator import KernelEvaluator

Result = TypeVar("Result")

# Shares of the budget. Only the graph has formulas and an opponent's best reply, so it may then
# be larger.
_GRAPH_SHARE, _LARGE_GRAPH_SHARE = 1 / 50, 1 / 4
_TICKS_PER_UNIT, _GRAPH_TICKS_PER_UNIT = 300, 200


class RuleSearch:
    def __init__(self, compiled_ruleset: CompiledRuleset, query: OddsQuery, budget: Budget) -> None:
        self._budget = budget
        setup, preferences = resolve_query(compiled_ruleset, query._replace(prior=None))
        rated_plan, self.features = compile_features(
            *build_objective(setup, preferences), find_actions(setup.plan)
        )
        setup = apply_settings(rated_plan, compiled_ruleset.resolve_plan(*query[:2])[1])
        setup = prepend_prior_draw(query.prior or {}, setup)
        self.actions = find_actions(setup.plan)
        unrated_setup, self._objective = build_objective(setup, preferences)
        # The rules must not be fitted to a secret that the GM has set.
        problem = Problem(
            unrated_setup, self._objective, budget, disclosed_slots=find_literal_starts(setup)
        )
        self.has_clues = isinstance(problem.graph, BeliefGraph)
        rated_plan = setup.plan._replace(score=unrated_setup.plan.score)
        self._plan = problem.believed_setup._replace(plan=rated_plan).build_folded_plan()
        self._criterion = self._objective.criteria[self._objective.primary_index]

    def create_graph_evaluator(self, max_work: int) -> GraphEvaluator:
        """Raise `LimitError` if exploring takes more than `max_work`."""
        graph = DecisionGraph(self._plan, self._objective, self.actions, Budget(max_work))
        graph.explore([graph.get_root()])
        max_ticks = _GRAPH_TICKS_PER_UNIT * self._budget.limit.maximum
        return GraphEvaluator(graph, self.actions, self._criterion, max_ticks)

    def create_kernel_evaluator(self) -> "KernelEvaluator":
        from hackdsl.analysis.strategy.kernel_evaluator import KernelEvaluator

        max_ticks = _TICKS_PER_UNIT * self._budget.limit.maximum
        return KernelEvaluator(self._plan, self.actions, self._criterion, max_ticks)

    def _create_evaluator(self, is_solvable: bool) -> Evaluator:
        is_compilable = can_compile(self._plan)
        if (is_solvable or not is_compilable) and not self._objective.counters:
            needs_graph = has_opponent(self._plan) or not is_compilable
            share = _LARGE_GRAPH_SHARE if needs_graph else _GRAPH_SHARE
            with suppress(LimitError):
                return self.create_graph_evaluator(1 + int(share * self._budget.limit.maximum))
        return self.create_kernel_evaluator()

    def find_rule_lists(self, max_rules: int, penalty: float, is_solvable: bool) -> list[RuleList]:
        """Return lists of decreasing value. Raise `UnsupportedProblemError` if nothing can run."""
        space = SearchSpace(self.actions, self.features, max_rules, penalty)
        return search_rule_lists(self._create_evaluator(is_solvable), space, self._budget.progress)

    def format_rules(
        self, rules: Sequence[Rule], formatter: Callable[[Rule, Action, Sequence[Feature]], Result]
    ) -> list[Result]:
        return [
            formatter(
                rule, self.actions[rule.action_index], self.features[rule.action_index].features
            )
            for rule in rules
        ]
