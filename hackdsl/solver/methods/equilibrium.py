"""The odds of a game that needs mixed strategies."""

from collections import Counter
from fractions import Fraction

from hackdsl.ir.terms import collect_reads
from hackdsl.runtime.setup import Setup
from hackdsl.solver.equilibrium.numeric.solution import TerminalDistribution
from hackdsl.solver.equilibrium.solving import Equilibrium, solve_equilibrium
from hackdsl.solver.evaluate.graph_values import GraphValues
from hackdsl.solver.evaluate.policy_evaluation import as_spread, is_tie_dependent
from hackdsl.solver.evaluate.sampled_odds import build_measure_spread, intersect_bounds
from hackdsl.solver.evaluate.simulation import Simulator
from hackdsl.solver.explore.graph import MAX, MIN, Terminal
from hackdsl.solver.explore.perfect_information import PerfectInformationGraph
from hackdsl.solver.objective import prune_to_payoff
from hackdsl.solver.passes.counters import find_loop_counters
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import (
    NONTERMINATING_OUTCOME,
    Bounds,
    Hint,
    Odds,
    Spread,
    StateLimitError,
    UnsupportedProblemError,
    derive_outcome_bounds,
    pad_bounds,
    pad_probability_bounds,
)
from hackdsl.solver.solution import Policy, Position, Solution
from hackdsl.util.rationals import mpq
from hackdsl.values import Value

_ITERATIVE_METHOD = (
    "best play is a mixed strategy that was found by iteration; the bounds are certain"
)
_SAMPLE_COUNT = 20_000


class EquilibriumSolution(Solution):
    """It fails unless the game has two sides whose allies know the same."""

    def compute_odds(self, setup: Setup) -> Odds:
        problem = self.problem
        starts = problem.setup.initial_values
        fixed_slots = starts.keys() - problem.believed_setup.initial_values.keys()
        is_enumerable = _is_measure_enumerable(setup)
        try:
            equilibrium = solve_equilibrium(
                problem,
                setup.plan.measure if is_enumerable else None,
                {slot: starts[slot] for slot in fixed_slots},
            )
            distribution = equilibrium.solution.compute_terminal_distribution(
                equilibrium.model.conditioned_stage
            )
        except UnsupportedProblemError:
            raise StateLimitError from None
        odds = _build_odds(equilibrium, distribution)
        if is_enumerable:
            return odds._replace(of=_build_spread(equilibrium, distribution))
        if setup.plan.measure:
            return odds._replace(of=_sample_spread(setup, problem, equilibrium))
        return odds

    def compute_hints(self, position: Position) -> list[Hint]:
        return position.get_equilibrium_hints()

    def create_policy(
        self, setup: Setup, game_count: int, mistake_probability: float = 0
    ) -> Policy:
        return Simulator(setup, self.problem, mistake_probability, self.problem.budget)

    def is_tie_dependent(self, setup: Setup) -> bool:
        return is_tie_dependent(setup, self.problem)

    def refine_estimate(self, setup: Setup, estimate: Odds) -> Odds:
        # Against a secret that the GM has overridden, best play may be worse than random play.
        if self.problem.overridden_secrets:
            return estimate
        return intersect_bounds(estimate, _bound_game_value(self.problem))


def _is_measure_enumerable(setup: Setup) -> bool:
    """Return whether there is a measure, and it reads no unbounded counter."""
    if setup.plan.measure is None:
        return False
    plan = setup.build_folded_plan()
    counters = find_loop_counters(prune_to_payoff(plan).plan)
    return counters.isdisjoint(collect_reads([plan.measure]))


def _build_odds(equilibrium: Equilibrium, distribution: TerminalDistribution) -> Odds:
    goal, terminals = equilibrium.objective.goal, equilibrium.model.terminals
    probabilities: dict[str, Value] = dict.fromkeys(
        equilibrium.model.machine.plan.rules.outcomes, 0
    )
    probabilities[NONTERMINATING_OUTCOME], score = (
        distribution.nontermination,
        distribution.mean_reward,
    )
    for terminal, probability in zip(terminals, distribution.probabilities, strict=True):
        if terminal:
            probabilities[terminal.outcome] += probability
            score += probability * (mpq if equilibrium.solution.is_exact else float)(
                terminal.score or 0
            )
    if not equilibrium.to_fraction(probabilities[NONTERMINATING_OUTCOME]):
        del probabilities[NONTERMINATING_OUTCOME]
    odds = Odds(
        equilibrium.to_fraction(sum(probabilities[name] for name in goal)),
        {name: equilibrium.to_fraction(probability) for name, probability in probabilities.items()},
        goal,
        score=None if equilibrium.objective.score_index is None else equilibrium.to_fraction(score),
        mixed=True,
    )
    if equilibrium.solution.is_exact:
        return odds
    bounds = _compute_bounds(odds, equilibrium, distribution)

    def clamp_to_bounds(name: str, value: Fraction) -> Fraction:
        low, high = bounds.get(name, (value, value))
        return min(high, max(low, value))

    return odds._replace(
        win=clamp_to_bounds("win", odds.win),
        outcomes={
            name: clamp_to_bounds(name, probability) for name, probability in odds.outcomes.items()
        },
        score=None if odds.score is None else clamp_to_bounds("score", odds.score),
        method=_ITERATIVE_METHOD,
        bounds=bounds,
    )


def _compute_bounds(
    odds: Odds, equilibrium: Equilibrium, distribution: TerminalDistribution
) -> dict[str, Bounds]:
    """Bound the game's value for the primary criterion, and the computed profile's for the rest."""
    error = distribution.error + distribution.probabilities[0]
    probabilities = {"win": odds.win, **odds.outcomes}
    bounds: dict[str, Bounds] = {
        name: pad_probability_bounds(float(probability) - error, float(probability) + error)
        for name, probability in probabilities.items()
    }
    value_bounds = equilibrium.solution.low, equilibrium.solution.high
    if equilibrium.model.conditioned_stage:
        return bounds
    if equilibrium.is_scored:
        return bounds | {"score": pad_bounds(*value_bounds)}
    low, high = bounds["win"] = pad_probability_bounds(*value_bounds)
    losing_outcomes = [name for name in odds.outcomes if name not in odds.goal]
    for names, group_bounds in ((odds.goal, (low, high)), (losing_outcomes, (1 - high, 1 - low))):
        if len(names) == 1:
            bounds[names[0]] = group_bounds
    return bounds


def _build_spread(equilibrium: Equilibrium, distribution: TerminalDistribution) -> Spread:
    pairs = zip(
        equilibrium.model.terminals,
        map(equilibrium.to_fraction, distribution.probabilities),
        strict=True,
    )
    probabilities = {
        terminal: probability
        for terminal, probability in pairs
        if terminal and terminal.outcome != NONTERMINATING_OUTCOME and probability
    }
    return as_spread(
        probabilities,
        None if equilibrium.solution.is_exact else _ITERATIVE_METHOD,
        distribution.error,
    )


def _sample_spread(setup: Setup, problem: Problem, equilibrium: Equilibrium) -> Spread:
    budget, terminal_counts = problem.budget, Counter[Terminal]()
    budget.reset()
    simulator = Simulator(setup, problem, 0, budget, equilibrium=equilibrium)
    simulator.rng.seed(0)
    for _ in range(_SAMPLE_COUNT):
        if budget.remaining <= budget.used:
            break
        terminal_counts[simulator.play_game()] += 1
        budget.charge_work(simulator.work)
    return build_measure_spread(terminal_counts)


def _bound_game_value(problem: Problem) -> dict[str, Bounds]:
    """Return bounds on the equilibrium value.

    A side can always play at random, and can do no better than with perfect information.
    """
    objective, budget, endpoints = problem.objective, problem.budget, []
    name = "win" if objective.is_goal_first else "score"
    for endpoint_index, side in enumerate((MAX, MIN)):
        graph = PerfectInformationGraph(problem.graph.machine, objective)
        graph.random_sides = (side,)
        budget.reset()
        with budget.allow_work(budget.limit.maximum // (20 if problem.can_compile else 1)):
            solution = GraphValues(graph, objective)
        odds = solution.odds
        if not odds.exact and name not in odds.bounds:
            return {}
        endpoints.append(
            odds.get_values()[name] if odds.exact else odds.bounds[name][endpoint_index]
        )
    low, high = endpoints
    if name == "score":
        return {name: (low, high)}
    return derive_outcome_bounds(problem.setup.plan.rules.outcomes, objective.goal, low, high)
