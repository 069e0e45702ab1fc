"""Evaluate best play on an extended game, which has a measure or an overridden secret."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from math import lcm
from random import Random
from typing import TYPE_CHECKING

from hackdsl.diagnostics import LimitError
from hackdsl.dice.distribution import Distribution
from hackdsl.ir.rewriting import replace_initialisers
from hackdsl.ir.slots import NO_SLOTS, Slot, Slots
from hackdsl.ir.terms import If, Load, Term, collect_reads
from hackdsl.ir.types import BOOLEAN, NUMBER
from hackdsl.limits import Budget
from hackdsl.runtime.setup import Setup
from hackdsl.solver.explore.beliefs import BeliefGraph
from hackdsl.solver.explore.choices import ChoiceGraph
from hackdsl.solver.explore.enumerating_machine import EnumeratingMachine
from hackdsl.solver.explore.evidence import build_observation_spec
from hackdsl.solver.explore.graph import MAX, MIN, Terminal
from hackdsl.solver.explore.perfect_information import PerfectInformationGraph
from hackdsl.solver.graph.best_play import GraphSolver
from hackdsl.solver.graph.linear import Rational
from hackdsl.solver.objective import Criterion, Objective, build_score_criteria, prune_to_payoff
from hackdsl.solver.passes.counters import find_linear_counters
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import Spread, as_fraction
from hackdsl.util.memo import Memo
from hackdsl.util.rationals import mpq
from hackdsl.values import Number, Value

if TYPE_CHECKING:
    from hackdsl.solver.graph.vectorised.partial_bounds import PartialBounds

# Well above accumulated rounding error and the probability truncated from exploding dice.
_TOLERANCE = 1e-10


def as_spread(
    terminal_probabilities: Mapping[Terminal, Fraction], method: str | None, error: float = 0
) -> Spread:
    """Return the distribution of the terminals' measures.

    `method` is the reason that `terminal_probabilities` is inexact, and `error` is what that adds
    to the floating-point error.
    """
    total = lcm(*(probability.denominator for probability in terminal_probabilities.values()))
    weights: Counter[Value] = Counter()
    for terminal, probability in terminal_probabilities.items():
        weights[terminal.measure] += int(probability * total)
    total = max(total, weights.total())
    nontermination_reason = (
        "some games never end, and so have no value" if weights.total() < total else None
    )
    error = error + _TOLERANCE if method else 0
    return Spread(Distribution(dict(weights), total), method or nontermination_reason, error)


def build_policy_graph(
    setup: Setup,
    problem: Problem,
    objective: Objective,
    estimate: "PartialBounds | None" = None,
    include_ties: bool = False,
) -> ChoiceGraph:
    """Return the Markov chain that best play induces on `setup`.

    `estimate` replaces the exact solver where the problem could not be solved.
    """
    source_graph, budget = problem.graph, problem.budget
    graph: ChoiceGraph
    if isinstance(source_graph, BeliefGraph):
        believed_setup = problem.believed_setup._replace(plan=setup.plan)
        machine, actual_flag_slot = build_dual_start_machine(
            believed_setup, setup, problem, problem.overridden_secrets
        )
        graph = BeliefGraph(machine, objective, actual_flag_slot)
    else:
        machine = EnumeratingMachine(prune_to_payoff(setup.build_folded_plan()), budget)
        graph = PerfectInformationGraph(machine, objective)
        if problem.needs_equilibrium:
            graph.random_sides = MAX, MIN
            return graph
    best_moves = Memo(partial(problem.get_best_moves, estimate=estimate, include_ties=include_ties))
    graph.policy = lambda states: best_moves[source_graph.get_node_for_states(states)]
    return graph


def build_dual_start_machine(
    believed_setup: Setup, actual_setup: Setup, problem: Problem, slots: Slots
) -> tuple[EnumeratingMachine, Slot | None]:
    """Return a machine, and a new flag slot that selects which setup initialises `slots`."""
    plan, actual_flag_slot = believed_setup.build_folded_plan(), None
    if slots:
        actual_flag_slot = Slot(len(plan.slots) + 1, "", "var", BOOLEAN, plan.rules.span)

        def build_start_term(slot: Slot, default_start: Term) -> Term:
            arms = actual_setup.make_initialiser(slot, default_start), default_start
            return If(
                (Load(actual_flag_slot, default_start.span), *arms), slot.type, default_start.span
            )

        plan = replace_initialisers(
            plan._replace(slots=[*plan.slots, actual_flag_slot]), slots, build_start_term
        )
    always_live = frozenset([actual_flag_slot]) if actual_flag_slot else NO_SLOTS
    pruned_plan, observation_spec = build_observation_spec(
        plan, problem.players[0], problem.overridden_secrets | always_live, always_live
    )
    return EnumeratingMachine(pruned_plan, problem.budget, observation_spec), actual_flag_slot


def exclude_measured_counters(objective: Objective, setup: Setup) -> Objective:
    """Return `objective` without the counters that the measure reads, which stay in the state."""
    measured_slots = collect_reads([setup.plan.measure])
    counters = {
        slot: coefficient
        for slot, coefficient in objective.counters.items()
        if slot not in measured_slots
    }
    return objective._replace(counters=counters)


def swap_measure_and_score(setup: Setup, objective: Objective) -> tuple[Setup, Objective]:
    """Make the measure the score. The score becomes the measure, to keep its reads live."""
    plan = setup.plan
    counters: dict[Slot, Number] = dict.fromkeys(
        exclude_measured_counters(objective, setup).counters, 0
    )
    setup = setup._replace(plan=plan._replace(score=plan.measure, measure=plan.score))
    folded_plan, required_slots = (
        setup.build_folded_plan(),
        collect_reads([plan.score]).difference(objective.counters),
    )
    assert folded_plan.score
    measure_counters: Mapping[Slot, Number] = {}
    if folded_plan.score.type == NUMBER:
        measure_counters = find_linear_counters(
            prune_to_payoff(folded_plan).plan, folded_plan.score
        )
    counters |= {
        slot: coefficient
        for slot, coefficient in measure_counters.items()
        if slot not in required_slots
    }
    return setup, Objective((), build_score_criteria(plan, counters), counters)


def compute_exact_mean(setup: Setup, problem: Problem) -> Fraction | None:
    """Return the measure's mean over terminating games, if it reads a counter in a loop."""
    setup, objective = swap_measure_and_score(setup, problem.objective)
    if not any(objective.counters.values()):
        return None
    graph = build_policy_graph(setup, problem, objective)
    solver = GraphSolver(graph, objective.criteria, problem.budget)
    problem.budget.reset()
    try:
        if (
            not graph.explore([root := graph.get_root()])
            or graph.is_truncated
            or not solver.compute_termination_probability(root)
        ):
            return None
        return as_fraction(
            solver.compute_value(root, len(objective.criteria) - 1)
            / solver.compute_termination_probability(root)
        )
    except LimitError:
        return None


class _RandomPayoffSolver(GraphSolver):
    """Assigns each measured value a random payoff, so that equal means imply equal
    distributions."""

    def __init__(self, graph: ChoiceGraph, criteria: Sequence[Criterion], budget: Budget) -> None:
        super().__init__(graph, criteria, budget)
        random = Random(0)
        self._payoffs = Memo[Value](lambda value: random.randrange(1, 2**30))

    def get_payoff(self, node: int, criterion: Criterion) -> Rational:
        terminal = self.graph.keys[node]
        if criterion.outcomes is None and isinstance(terminal, Terminal):
            return mpq(self._payoffs[terminal.score], 2**30)
        return super().get_payoff(node, criterion)


def is_tie_dependent(setup: Setup, problem: Problem) -> bool:
    """Return whether an equally good move would change the measure's distribution.

    Return True if there are ties and the budget is exhausted before that is decided.
    """
    setup, objective = swap_measure_and_score(setup, problem.objective)
    graph = build_policy_graph(setup, problem, objective, include_ties=True)
    has_counters = any(objective.counters.values())
    solver = (GraphSolver if has_counters else _RandomPayoffSolver)(
        graph, objective.criteria, problem.budget
    )
    problem.budget.reset()
    try:
        graph.explore([graph.get_root()])
        for targets in graph.tied_targets:
            graph.explore(targets)
            means = [
                solver.compute_value(target, len(objective.criteria) - 1) for target in targets
            ]
            if max(means) - min(means) > _TOLERANCE:
                return True
    except LimitError:
        return bool(graph.tied_targets)
    return False
