"""Convert the values of a solved graph to odds and move values.

Every bound that leaves this module is unconditional. In a truncated graph, `ArraySolver` assumes a
range for the score of unexplored play. Unless `Objective.score_range` proves that assumption, the
score gets no bounds, and each criterion that it precedes is bounded over all policies.
"""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np

from hackdsl.diagnostics import LimitError
from hackdsl.ir.plan import Plan
from hackdsl.solver.explore.graph import MAX, MIN
from hackdsl.solver.graph.vectorised.arrays import Array
from hackdsl.solver.graph.vectorised.best_play import (
    PLAYED,
    ArraySolver,
    RootValues,
    compute_complement,
)
from hackdsl.solver.graph.vectorised.subgame import BoundedValue
from hackdsl.solver.objective import Criterion, Objective
from hackdsl.solver.results import (
    DECIMALS_REASON,
    NONTERMINATING_OUTCOME,
    TRIVIAL_BOUNDS,
    TRUNCATION_REASON,
    Bounds,
    MoveValue,
    Odds,
)
from hackdsl.values import Number

_UNBOUNDED_SCORE_REASON = (
    "some play was cut off, and the score has no range to limit it there, so the mean score is an "
    "estimate with no bounds"
)
_MIN_NONTERMINATION_PROBABILITY = Fraction(1, 10**9)


def get_inexact_reason(solver: ArraySolver, truncation_reason: str = TRUNCATION_REASON) -> str:
    return truncation_reason if solver.graph.is_truncated else DECIMALS_REASON


def _is_score_assumed(solver: ArraySolver, objective: Objective) -> bool:
    """Return whether the score's bounds depend on an unproven assumption about unexplored play."""
    if objective.score_index is None or not solver.graph.is_truncated:
        return False
    if objective.counters or objective.score_range is None:
        return True
    assumed_low, assumed_high = solver.full_game.assumed_score_range
    low, high = objective.score_range
    return low < assumed_low or high > assumed_high


def _bound_over_all_policies(
    solver: ArraySolver, outcomes: frozenset[str], roots: Array
) -> list[Bounds]:
    """Return, for each of `roots`, bounds on the probability of `outcomes` under any policy."""
    solver.full_game.budget.reset()
    with suppress(LimitError):
        get_worst, get_best = (
            solver.full_game.compute_bounds(Criterion(outcomes), maximisers).select_roots(roots)
            for maximisers in ((), (MAX, MIN))
        )
        return [
            (get_worst(index).round_outwards().low, get_best(index).round_outwards().high)
            for index in range(len(roots))
        ]
    return [TRIVIAL_BOUNDS] * len(roots)


def build_odds(
    solver: ArraySolver,
    root_values: RootValues,
    objective: Objective,
    plan: Plan,
    truncation_reason: str = TRUNCATION_REASON,
) -> Odds:
    """Return the odds at the first root of `root_values`."""
    values, goal = root_values.get_values(), frozenset(objective.goal)
    outcome_values = {name: values[frozenset([name])] for name in plan.rules.outcomes}
    nontermination = compute_complement(values)
    # Truncated play is not known to be nonterminating.
    if nontermination.low > (0 if root_values.is_exact else _MIN_NONTERMINATION_PROBABILITY):
        outcome_values[NONTERMINATING_OUTCOME] = nontermination
    win, score = values[goal], values.get(None)
    if not root_values.is_exact:
        outcome_values = {name: value.round_outwards() for name, value in outcome_values.items()}
        win, score = win.round_outwards(), score and score.round_outwards()
    probabilities = {name: value.value for name, value in outcome_values.items()}
    odds = Odds(win.value, probabilities, objective.goal, score=score and score.value)
    if root_values.is_exact:
        return odds
    win_bounds: Bounds = win.low, win.high
    score_bounds = {"score": (score.low, score.high)} if score else {}
    outcome_bounds = {
        name: (value.low, min(value.high, Fraction(1))) for name, value in outcome_values.items()
    }
    has_converged = all(value.has_converged for value in values.values())
    is_assumed = _is_score_assumed(solver, objective)
    has_choices = bool(len(solver.graph.choice_nodes))
    if is_assumed:
        score_bounds, truncation_reason = {}, _UNBOUNDED_SCORE_REASON
    if is_assumed and has_choices:
        outcome_bounds = dict.fromkeys(outcome_bounds, TRIVIAL_BOUNDS) | {
            name: _bound_over_all_policies(solver, frozenset([name]), root_values.roots)[0]
            for name in plan.rules.outcomes
        }
        if not objective.is_goal_first and goal:
            win_bounds = _bound_over_all_policies(solver, goal, root_values.roots)[0]
    return odds._replace(
        method=get_inexact_reason(solver, truncation_reason),
        bounds={"win": win_bounds} | score_bounds | outcome_bounds,
        has_converged=has_converged,
        is_policy_proven=not has_choices or (has_converged and not is_assumed),
    )


def compute_move_values(
    solver: ArraySolver,
    objective: Objective,
    nodes: Sequence[int],
    accrued_reward: Number,
    exact: bool | None,
) -> list[MoveValue]:
    """Return the value of each of `nodes[1:]`, which are targets of the choice node `nodes[0]`."""
    roots, graph, goal = np.array(nodes, np.intp), solver.graph, frozenset(objective.goal)
    root_values, edges = solver.solve(roots, exact), graph.get_edges(roots[:1])
    played_targets = graph.targets.take(edges[root_values.ranks.take(edges) == PLAYED]).tolist()
    policy_free_bounds = (
        _bound_over_all_policies(solver, goal, roots)
        if goal and not objective.is_goal_first and _is_score_assumed(solver, objective)
        else None
    )

    def build_move_value(root_index: int) -> MoveValue:
        values, is_played = root_values.get_values(root_index), nodes[root_index] in played_targets
        win, score = values[goal], values.get(None)
        if score and objective.score_index:
            termination = values.get(objective.criteria[objective.score_index - 1].outcomes)
            reward = accrued_reward * (
                termination.value if termination and objective.counters else 1
            )
            score = BoundedValue(*(field + reward for field in score))
        if root_values.is_exact:
            return MoveValue(win.value, score and score.value, None, is_played)
        win, score = win.round_outwards(), score and score.round_outwards()
        bounds = policy_free_bounds[root_index] if policy_free_bounds else (win.low, win.high)
        return MoveValue(win.value, score and score.value, bounds, is_played)

    return list(map(build_move_value, range(1, len(nodes))))
