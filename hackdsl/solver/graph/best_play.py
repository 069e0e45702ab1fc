"""Best play on an explored graph: optimise each criterion in order, then ensure progress."""

from collections.abc import Sequence
from functools import partial
from operator import mul

from hackdsl.ir.graphs import find_strong_components
from hackdsl.limits import Budget
from hackdsl.solver.explore.graph import (
    CHANCE,
    MAX,
    MIN,
    CyclicComponent,
    Graph,
    KindFunction,
    SuccessorFunction,
    Terminal,
    make_cooperative,
    swap_sides,
)
from hackdsl.solver.graph.absorption import Transitions, compute_absorption
from hackdsl.solver.graph.linear import Rational, estimate_arithmetic_cost
from hackdsl.solver.graph.strategy_iteration import StrategyIteration
from hackdsl.solver.graph.tie_breaking import select_progress_moves
from hackdsl.solver.objective import SCORE, Criterion
from hackdsl.util.rationals import mpq

_ONE = mpq(1)


class GraphSolver:
    """Solves each criterion only where the earlier ones tie, so most nodes need only the first."""

    def __init__(self, graph: Graph, criteria: Sequence[Criterion], budget: Budget) -> None:
        self.graph = graph
        self.budget = budget
        self._criteria = criteria
        self._get_adversarial_kind: KindFunction = graph.kinds.__getitem__
        self._get_cooperative_kind = make_cooperative(self._get_adversarial_kind)
        self._values: list[dict[int, Rational]] = [{} for _ in criteria]
        self._tied_targets: list[dict[int, Sequence[int]]] = [{} for _ in criteria]
        self._may_not_terminate = False  # Whether play might stay in a cycle forever.
        self._best_targets: dict[int, Sequence[int]] = {}

    def compute_value(self, node: int, criterion_index: int = 0) -> Rational:
        """Return the expected payoff of a criterion, given optimal play for the earlier ones."""
        values, graph = self._values[criterion_index], self.graph
        if node in values:
            return values[node]
        weights, totals = graph.weights, graph.totals
        get_kind, get_successors = (
            self._get_kind_function(criterion_index),
            self._get_successor_function(criterion_index),
        )
        get_value = values.__getitem__
        rewards = graph.rewards if self._criteria[criterion_index] == SCORE else {}
        for members, is_cycle in find_strong_components([node], get_successors, values):
            if is_cycle:
                expected_rewards = {
                    member: self._compute_expected_reward(member)
                    for member in members
                    if member in rewards
                }
                preferences = {
                    member: preference
                    for member in members
                    if (preference := self._get_termination_preference(member, criterion_index))
                }
                component = CyclicComponent(
                    graph, members, get_kind, get_successors, values, expected_rewards, preferences
                )
                values |= self._solve_cycle(component)
                continue
            (member,) = members
            kind, targets = get_kind(member), get_successors(member)
            if member in rewards:
                values[member] = values[targets[0]] + self._compute_expected_reward(member)
            elif kind == CHANCE:
                weighted_sum: Rational = sum(map(mul, weights[member], map(get_value, targets)))
                mean = values[member] = weighted_sum / totals[member]
                self.budget.charge_work(
                    2 + len(targets) * estimate_arithmetic_cost(mean.denominator.bit_length())
                )
            elif kind in (MAX, MIN):
                values[member] = (max if kind == MAX else min)(map(get_value, targets))
                self.budget.charge_work(2 + len(targets) // 3)
            else:
                values[member] = self.get_payoff(member, self._criteria[criterion_index])
        return values[node]

    def get_payoff(self, node: int, criterion: Criterion) -> Rational:
        terminal = self.graph.keys[node]
        is_terminal = isinstance(terminal, Terminal)
        return _ONE * (criterion.get_payoff(terminal.outcome, terminal.score) if is_terminal else 0)

    def compute_termination_probability(self, node: int) -> Rational:
        """Return the value of the criterion before the score. Valid only with counters."""
        return self.compute_value(node, self._criteria.index(SCORE) - 1)

    def _compute_expected_reward(self, node: int) -> Rational:
        return self.compute_termination_probability(node) * self.graph.rewards[node]

    def _get_termination_preference(self, node: int, criterion_index: int) -> int:
        """Return 1 or -1 for the side that nontermination harms on an earlier criterion, or 0.

        Probabilities are nonnegative, so without a score that side never gains by nontermination.
        """
        is_shared = (
            criterion_index < len(self._criteria) and self._criteria[criterion_index].is_shared
        )
        if is_shared or SCORE not in self._criteria[: criterion_index + 1]:
            return 0
        earlier_value = next(
            filter(
                None,
                (
                    self.compute_value(node, earlier_index)
                    for earlier_index in range(criterion_index)
                ),
            ),
            0,
        )
        return int(earlier_value > 0) - int(earlier_value < 0)

    def _solve_cycle(self, component: CyclicComponent) -> dict[int, Rational]:
        self._may_not_terminate = True
        return StrategyIteration(component, self.budget).solve()

    def get_tied_targets(self, node: int, criterion_index: int) -> Sequence[int]:
        """Return the targets that are optimal for all criteria through `criterion_index`."""
        targets, kind = self.graph.targets[node], self.graph.kinds[node]
        if kind == CHANCE or len(targets) < 2:
            return targets
        if node in self._tied_targets[criterion_index]:
            return self._tied_targets[criterion_index][node]
        for index in range(criterion_index + 1):
            tie_cache = self._tied_targets[index]
            if node not in tie_cache:
                if len(targets) > 1:
                    value_cache = self._values[index]
                    values = [
                        value_cache[target]
                        if target in value_cache
                        else self.compute_value(target, index)
                        for target in targets
                    ]
                    best = (max if self._get_kind_function(index)(node) == MAX else min)(values)
                    targets = [
                        target
                        for target_index, target in enumerate(targets)
                        if values[target_index] == best
                    ]
                tie_cache[node] = targets
            targets = tie_cache[node]
        return targets

    def get_best_targets(self, node: int) -> Sequence[int]:
        """Return the targets that best play may take: all optimal, and all making progress."""
        get_successors = self._get_successor_function(len(self._criteria))
        if (
            node not in self._best_targets
            and len(get_successors(node)) > 1
            and self.graph.kinds[node] != CHANCE
        ):
            for members, is_cycle in find_strong_components(
                [node], get_successors, self._best_targets
            ):
                self._best_targets |= {member: get_successors(member) for member in members}
                if is_cycle:
                    self._best_targets |= select_progress_moves(
                        members,
                        get_successors,
                        (self._get_kind_by_preference, self._get_cooperative_kind),
                    )
        return self._best_targets.get(node) or get_successors(node)

    def _get_successor_function(self, criterion_index: int) -> SuccessorFunction:
        """Return a function giving the targets that are optimal before `criterion_index`."""
        return (
            partial(self.get_tied_targets, criterion_index=criterion_index - 1)
            if criterion_index
            else self.graph.targets.__getitem__
        )

    def _get_kind_by_preference(self, node: int) -> int:
        """Return the kind of `node`, with the side that requires termination as the maximiser."""
        minimiser_needs_termination = (
            self._get_termination_preference(node, len(self._criteria)) < 0
        )
        return (
            swap_sides(self._get_adversarial_kind)
            if minimiser_needs_termination
            else self._get_adversarial_kind
        )(node)

    def _get_kind_function(self, criterion_index: int) -> KindFunction:
        return (
            self._get_cooperative_kind
            if self._criteria[criterion_index].is_shared
            else self._get_adversarial_kind
        )

    def get_transitions(self, node: int) -> Transitions[int]:
        graph = self.graph
        if graph.kinds[node] in (MAX, MIN):
            return self.get_best_targets(node)[:1], (1,), 1
        return graph.targets[node], graph.weights[node], graph.totals[node]

    def compute_terminal_probabilities(self, root: int) -> dict[int, Rational]:
        """Return the probability of each terminal under best play from `root`."""
        if len(self.graph.terminals) == 2 and SCORE not in self._criteria:
            node_by_payoff = {
                self.get_payoff(node, self._criteria[0]): node
                for node in self.graph.terminals.values()
            }
            probability = self.compute_value(root)
            if (
                len(node_by_payoff) == 2
                and not self._may_not_terminate
                and not self.graph.has_nonterminating_edge
            ):
                return {node_by_payoff[1]: probability, node_by_payoff[0]: 1 - probability}
        return compute_absorption({root: _ONE}, self.get_transitions, self.budget)
