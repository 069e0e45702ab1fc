"""Terminal probabilities of a Markov chain: a graph with no remaining choices."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from hackdsl.diagnostics import BudgetError
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.graph.absorption import compute_absorption
from hackdsl.solver.graph.best_play import GraphSolver
from hackdsl.solver.graph.routines.absorption import CHAIN, NEGLIGIBLE_PROBABILITY, propagate_mass
from hackdsl.solver.graph.routines.ordering import ACYCLIC, GRAPH
from hackdsl.solver.graph.vectorised.array_graph import STEP_COST, count_spare_work
from hackdsl.solver.graph.vectorised.arrays import Array, find_nonzero
from hackdsl.solver.graph.vectorised.exact import solve_exactly
from hackdsl.solver.graph.vectorised.graph_kernel import open_graph_kernel
from hackdsl.solver.graph.vectorised.schedule import Schedule
from hackdsl.solver.graph.vectorised.subgame import Subgame
from hackdsl.solver.results import as_fraction
from hackdsl.util.rationals import mpq
from hackdsl.values import Number
from hackdsl.wasm.language import WORD_BYTES

# Up to this many terminals, one column for each is faster than scalar forward propagation.
_MAX_COLUMNS = 16
_TAIL_PROBABILITY = 1e-13


def compute_exact_terminals(chain: Subgame) -> dict[Terminal, Fraction] | None:
    """Return the terminal probabilities from the single root, or None if over budget."""
    graph, budget, terminals = chain.graph, chain.budget, chain.graph.terminals
    with suppress(BudgetError), budget.cap_work(budget.remaining):
        if (
            len(terminals) <= _MAX_COLUMNS
            and chain.always_terminates
            and chain.schedule.max_feedback_count < 2
        ):
            payoffs = {
                node: [int(node == terminal_node) for terminal_node in terminals]
                for node in terminals
            }
            (row,) = solve_exactly(chain, payoffs, None).rows
            return dict(zip(terminals.values(), map(as_fraction, row), strict=True))
        absorbed = compute_absorption(
            {int(chain.roots[0]): mpq(1)},
            GraphSolver(graph.to_scalar_graph(budget), (), budget).get_transitions,
            budget,
        )
        return {
            terminals[terminal_node]: as_fraction(probability)
            for terminal_node, probability in absorbed.items()
            if terminal_node in terminals
        }
    budget.reset()
    return None


def compute_float_terminals(chain: Subgame) -> dict[Terminal, Fraction]:
    """Compute the terminal probabilities in floats. Missing mass is truncated or unabsorbed."""
    mass = np.zeros(len(chain.graph), np.float64)
    mass[chain.roots] = 1
    with _open_propagator(chain) as propagate:
        mass = propagate(mass)
    return {
        terminal: Fraction(mass[node])
        for node, terminal in chain.graph.terminals.items()
        if mass[node]
    }


def has_unbounded_rewards(chain: Subgame) -> bool:
    """Return whether `chain` terminates and has unbounded rewards, all of the same sign.

    This is the precondition of `compute_score_distribution`.
    """
    graph = chain.graph
    if graph.rewards is None or min(graph.reward_values) < 0 < max(graph.reward_values):
        return False
    return bool(graph.rewards[chain.schedule.roles != ACYCLIC].any()) and chain.always_terminates


def compute_score_distribution(chain: Subgame) -> dict[Number, float]:
    """Return the probability of each score, including rewards, except for a negligible tail.

    Mass is propagated through the graph once for each accumulated total, up to the next reward.
    """
    graph, budget = chain.graph, chain.budget
    assert graph.rewards is not None
    reward_free_graph = replace(graph, counts=np.where(graph.rewards, 0, graph.counts))
    reward_free_chain = Subgame(Schedule.from_graph(reward_free_graph, budget), chain.roots, budget)
    with _open_propagator(reward_free_chain) as propagate:
        return _accumulate_rewards(chain, propagate)


def _accumulate_rewards(chain: Subgame, propagate: Callable[[Array], Array]) -> dict[Number, float]:
    graph, budget = chain.graph, chain.budget
    assert graph.rewards is not None
    nodes_by_reward = {
        reward: find_nonzero(graph.rewards == reward_index)
        for reward_index, reward in enumerate(graph.reward_values)
        if reward
    }
    pending_by_total: dict[Number, list[tuple[Array, Array]]] = {0: [(chain.roots, np.ones(1))]}
    scores, remaining_mass = defaultdict[Number, float](float), 1.0
    while pending_by_total and remaining_mass > _TAIL_PROBABILITY:
        total, mass = (
            min(pending_by_total, key=lambda subtotal: max(subtotal, -subtotal)),
            np.zeros(len(graph), np.float64),
        )
        budget.charge_work(
            STEP_COST * (10 + len(nodes_by_reward) + len(pending_by_total) // 50)
            + len(graph.terminals)
        )
        for nodes, probabilities in pending_by_total.pop(total):
            np.add.at(mass, nodes, probabilities)
            remaining_mass -= probabilities.sum()
        mass = propagate(mass)
        if count_spare_work(budget) < 0:
            raise budget.make_error()
        for node, terminal in graph.terminals.items():
            if mass[node]:
                scores[terminal.score + total] += mass[node]
        for reward, nodes in nodes_by_reward.items():
            if len(reached_nodes := nodes[mass.take(nodes) > NEGLIGIBLE_PROBABILITY**2]):
                outflow = graph.get_successors(reached_nodes), mass.take(reached_nodes)
                pending_by_total.setdefault(total + reward, []).append(outflow)
                remaining_mass += outflow[1].sum()
    return scores


@contextmanager
def _open_propagator(chain: Subgame) -> Iterator[Callable[[Array], Array]]:
    """Yield a function from the mass at each node to the mass that each leaf absorbs."""
    graph, schedule, budget = chain.graph, chain.schedule, chain.budget
    is_in_closed_class = np.zeros(len(graph), np.int8)
    is_in_closed_class[chain.end_component_nodes] = 1
    with open_graph_kernel(graph, budget, propagate_mass) as kernel:
        heap, write = kernel.heap, kernel.write_array
        masses = heap.allocate_bytes(WORD_BYTES * len(graph))
        heap.set_fields(GRAPH, order=write(schedule.order), components=write(schedule.components))
        heap.set_fields(
            CHAIN,
            masses=masses,
            is_in_closed_class=write(is_in_closed_class, np.int8),
            weight_offsets=write(graph.weight_offsets),
            probabilities=write(graph.weights.probabilities, np.float64),
        )

        def propagate(mass: Array) -> Array:
            heap.store.write(masses, mass.tobytes())
            kernel.run(heap.compute_work_limit(count_spare_work(budget)))
            return kernel.read_array(masses, len(graph), np.float64)

        yield propagate
