"""Absorption probabilities of a Markov chain, which may have cycles."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from hackdsl.ir.graphs import find_strong_components
from hackdsl.limits import Budget
from hackdsl.solver.graph.linear import Rational, Rows, solve_linear_system
from hackdsl.util.rationals import mpq

Node = TypeVar("Node", bound=Hashable)
# A node's targets, their weights and the total weight. An absorbing node has no targets.
Transitions = tuple[Sequence[Node], Sequence[Rational], Rational]

_EMPTY_SET: frozenset[Hashable] = frozenset()


def compute_absorption(
    initial_mass: dict[Node, Rational],
    get_transitions: Callable[[Node], Transitions[Node]],
    budget: Budget,
    nonterminating: Node | None = None,
) -> dict[Node, Rational]:
    """Return each absorbing node's probability. Unabsorbed mass goes to `nonterminating`."""
    transitions: dict[Node, Transitions[Node]] = {}

    def get_successors(node: Node) -> Sequence[Node]:
        transitions[node] = get_transitions(node)
        return transitions[node][0]

    ordered_components = list(find_strong_components(initial_mass, get_successors))
    mass, absorbed = dict(initial_mass), dict[Node, Rational]()
    for members, is_cycle in reversed(ordered_components):
        cycle_nodes = set(members) if is_cycle else _EMPTY_SET
        if is_cycle and all(cycle_nodes.issuperset(transitions[node][0]) for node in members):
            if nonterminating is not None and (
                closed_class_mass := sum(mass.get(node, 0) for node in members)
            ):
                absorbed[nonterminating] = absorbed.get(nonterminating, 0) + closed_class_mass
            continue
        if is_cycle:
            mass |= _compute_expected_visits(members, transitions, mass, budget)
        for node in members:
            node_mass = mass.pop(node, 0)
            targets, weights, total = transitions[node]
            if not node_mass:
                continue
            if not targets:
                absorbed[node] = absorbed.get(node, 0) + node_mass
            for target, weight in zip(targets, weights, strict=True):
                if target not in cycle_nodes:
                    mass[target] = mass.get(target, 0) + node_mass * weight / total
    return absorbed


def _compute_expected_visits(
    members: list[Node],
    transitions: dict[Node, Transitions[Node]],
    mass: dict[Node, Rational],
    budget: Budget,
) -> dict[Node, Rational]:
    """Return the expected number of visits to each of `members`, which form a cycle."""
    if not any(map(mass.get, members)):
        return dict.fromkeys(members, 0)
    rows: Rows = {node: {} for node in members}
    for node in members:
        targets, weights, total = transitions[node]
        for target, weight in zip(targets, weights, strict=True):
            if target in rows:
                rows[target][node] = rows[target].get(node, 0) + mpq(weight) / total
    return solve_linear_system(rows, {node: mpq(mass.get(node, 0)) for node in members}, budget)
