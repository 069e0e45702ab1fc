"""Solve one strongly connected component by strategy iteration."""

from collections.abc import Iterable, Sequence

from hackdsl.diagnostics import InputError
from hackdsl.ir.graphs import compute_predecessors
from hackdsl.limits import Budget
from hackdsl.solver.explore.graph import (
    CHANCE,
    MAX,
    MIN,
    CyclicComponent,
    make_cooperative,
    swap_sides,
)
from hackdsl.solver.graph.linear import Rational, Rows, solve_linear_system
from hackdsl.solver.graph.tie_breaking import select_progress_moves
from hackdsl.util.rationals import mpq

_MAX_WARM_START_SWEEPS = 60


class StrategyIteration:
    """Nontermination has value 0, but is forbidden to a side that requires termination."""

    def __init__(self, component: CyclicComponent, budget: Budget) -> None:
        (
            graph,
            members,
            self._get_kind,
            get_successors,
            exit_values,
            self._rewards,
            self._termination_preferences,
        ) = component
        self._graph = graph
        self._budget = budget
        # Tarjan's algorithm lists a node before its successors, and values propagate backwards.
        self._successors = {node: get_successors(node) for node in reversed(members)}
        all_targets = {target for targets in self._successors.values() for target in targets}
        self._exit_values = {
            node: exit_values[node] for node in all_targets if node not in self._successors
        }
        self._choice_nodes = [
            node
            for node in self._successors
            if self._get_kind(node) != CHANCE and len(get_successors(node)) > 1
        ]
        self._strategy = {node: targets[0] for node, targets in self._successors.items()}
        self._sweep_cost = sum(2 + len(targets) for targets in self._successors.values())

    def _warm_start(self, sweep_count: int) -> None:
        """Initialise the strategy by floating-point value iteration from 0."""
        graph, strategy = self._graph, self._strategy
        values = dict.fromkeys(self._successors, 0.0) | {
            node: float(value) for node, value in self._exit_values.items()
        }
        get_value = values.__getitem__
        rewards = {node: float(reward) for node, reward in self._rewards.items()}
        probabilities = {
            node: [weight / graph.totals[node] for weight in graph.weights[node]]
            for node in self._successors
        }
        for _ in range(sweep_count):
            self._budget.charge_work(self._sweep_cost // 3)
            changed = False
            for node, targets in self._successors.items():
                kind = self._get_kind(node)
                if kind == CHANCE:
                    value = sum(
                        map(float.__mul__, probabilities[node], map(get_value, targets)),
                        rewards.get(node, 0),
                    )
                else:
                    best = (max if kind == MAX else min)(targets, key=get_value)
                    value = values[best]
                    # Switch only on strict improvement, to keep a move that makes progress.
                    if value != values[strategy[node]]:
                        strategy[node] = best
                if value != values[node]:
                    values[node], changed = value, True
            if not changed:
                return

    def solve(self) -> dict[int, Rational]:
        """Alternate the minimiser's best response and the maximiser's improvement until stable."""
        if self._choice_nodes:
            self._warm_start(min(_MAX_WARM_START_SWEEPS, 4 + len(self._choice_nodes)))
        proper_min_strategy = self._find_proper_strategy(MIN)
        self._strategy |= self._find_proper_strategy(MAX) | proper_min_strategy
        while True:
            if self._has_forbidden_nontermination():
                self._strategy |= proper_min_strategy
            values = self._evaluate_strategy()
            while self._improve_strategy(MIN, values):
                values = self._evaluate_strategy()
            if not self._improve_strategy(MAX, values):
                return values

    def _find_proper_strategy(self, side: int) -> dict[int, int]:
        """Return moves for `side` that exit the component against any opponent, where possible."""
        if not self._termination_preferences or not self._choice_nodes:
            return {}
        get_kind = self._get_kind
        progress_moves = select_progress_moves(
            list(self._successors),
            lambda node: (self._strategy[node], *self._successors[node]),
            (get_kind if side == MAX else swap_sides(get_kind), make_cooperative(get_kind)),
        )
        return {
            node: targets[0] for node, targets in progress_moves.items() if get_kind(node) == side
        }

    def _get_strategy_successors(self, node: int) -> Sequence[int]:
        return self._successors[node] if self._get_kind(node) == CHANCE else (self._strategy[node],)

    def _compute_attractor(
        self,
        seeds: Iterable[int],
        successors: dict[int, Sequence[int]],
        avoiding_side: int | None = None,
    ) -> set[int]:
        """Return the nodes that can reach `seeds`, whatever `avoiding_side` plays."""
        predecessor_map = compute_predecessors(successors, successors.__getitem__)
        remaining_counts = {
            node: len(successors[node]) if self._get_kind(node) == avoiding_side else 1
            for node in successors
        }
        worklist = list(seeds)
        for target in worklist:
            for node in predecessor_map.get(target, ()):
                remaining_counts[node] -= 1
                if remaining_counts[node] == 0:
                    worklist.append(node)
        self._budget.charge_work(self._sweep_cost)
        return successors.keys() & worklist

    def _find_exiting_nodes(self) -> set[int]:
        return self._compute_attractor(
            self._exit_values,
            {node: self._get_strategy_successors(node) for node in self._successors},
        )

    def _has_forbidden_nontermination(self) -> bool:
        return bool(
            self._termination_preferences
            and self._termination_preferences.keys() - self._find_exiting_nodes()
        )

    def _evaluate_strategy(self) -> dict[int, Rational]:
        graph, zero, exiting_nodes = self._graph, mpq(0), self._find_exiting_nodes()
        if self._termination_preferences.keys() - exiting_nodes:
            message = "there is no best play: a seat can keep the score's count going for ever"
            raise InputError("unbounded-score", message, hint="give the counter a `range`")
        rows: Rows = {}
        constants = {}
        for node in sorted(exiting_nodes):
            if self._get_kind(node) == CHANCE:
                probabilities = (mpq(weight, graph.totals[node]) for weight in graph.weights[node])
                transitions = dict(zip(self._successors[node], probabilities, strict=True))
            else:
                transitions = {self._strategy[node]: mpq(1)}
            rows[node] = {
                target: probability
                for target, probability in transitions.items()
                if target in exiting_nodes
            }
            exit_terms = (
                transitions[target] * mpq(self._exit_values[target])
                for target in transitions.keys() & self._exit_values
            )
            constants[node] = sum(exit_terms, mpq(self._rewards.get(node, 0)))
        solution = solve_linear_system(rows, constants, self._budget)
        return dict.fromkeys(self._successors, zero) | self._exit_values | solution

    def _improve_strategy(self, side: int, values: dict[int, Rational]) -> bool:
        side_nodes = [node for node in self._choice_nodes if self._get_kind(node) == side]
        changed = False
        for node in side_nodes:
            best = (max if side == MAX else min)(self._successors[node], key=values.__getitem__)
            if values[best] != values[self._strategy[node]]:
                self._strategy[node], changed = best, True
        return changed or (bool(side_nodes) and self._switch_to_end_component(side, values))

    def _switch_to_end_component(self, side: int, values: dict[int, Rational]) -> bool:
        """Switch `side` to moves that stay in an end component, if that improves on `values`.

        No single switch improves on them, but nontermination may. Return whether the strategy
        changed.
        """
        termination_preferences = self._termination_preferences

        def prefers_nontermination(node: int) -> bool:
            if side == MAX:
                return bool(termination_preferences.get(node, values[node]) < 0)
            return node not in termination_preferences and values[node] > 0

        def get_tied_successors(node: int) -> Sequence[int]:
            kind = self._get_kind(node)
            if kind == CHANCE or (kind == MAX and side == MIN):
                return self._get_strategy_successors(node)
            return [target for target in self._successors[node] if values[target] == values[node]]

        successors = {
            node: get_tied_successors(node)
            for node in self._successors
            if prefers_nontermination(node)
        }
        if not successors:
            return False
        end_component = successors.keys() - self._compute_attractor(
            values.keys() - successors.keys(), successors, side
        )
        staying_moves = {
            node: next(
                target
                for target in (self._strategy[node], *successors[node])
                if target in end_component
            )
            for node in end_component
            if self._get_kind(node) == side
        }
        changed = not staying_moves.items() <= self._strategy.items()
        self._strategy |= staying_moves
        return changed
