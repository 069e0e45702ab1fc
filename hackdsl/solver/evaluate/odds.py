"""Compute a scene's odds: build the problem, query the portfolio, and flag reliance on secrets."""

from fractions import Fraction

from hackdsl.diagnostics import BudgetError, InputError, quote_text
from hackdsl.limits import Budget
from hackdsl.runtime.setup import Setup
from hackdsl.solver.evaluate.qualifiers import add_qualifiers
from hackdsl.solver.literal_secrets import find_literal_starts, get_ceiling_reason
from hackdsl.solver.objective import Preferences, build_objective, get_first_side, has_opponent
from hackdsl.solver.portfolio import Portfolio
from hackdsl.solver.problem import Problem
from hackdsl.solver.results import TRIVIAL_BOUNDS, Interrupted, Odds, derive_outcome_bounds
from hackdsl.util.gc_pause import pause_gc


@pause_gc()
def compute_scene_odds(
    setup: Setup, preferences: Preferences, budget: Budget, basic: bool = False
) -> Odds:
    """Return the odds of `setup`.

    With `basic`, omit the comparison of tactics with best play, and treat literal secrets as
    public.
    """
    odds = solve_scene(setup, preferences, budget, basic)[0]
    if preferences.tactics and not basic:
        best_odds = solve_scene(setup, preferences._replace(tactics=None), budget)[0]
        odds = odds._replace(best=_select_better_odds(best_odds, odds, setup, preferences))
    elif odds.of and odds.of.tied:
        require_objective(setup, preferences)
    if budget.is_interrupted:
        raise Interrupted(odds)
    return odds


def _select_better_odds(
    learned_odds: Odds, tactics_odds: Odds, setup: Setup, preferences: Preferences
) -> Odds:
    """Return `tactics_odds` if a sampled `learned_odds` is worse on the primary criterion.

    A learned policy could always follow the tactics, so they are a lower bound on best play.
    """
    if learned_odds.play == "best" or has_opponent(setup.plan):
        return learned_odds
    by_score = learned_odds.score is not None and not preferences.goal_first
    name, sign = ("score", preferences.sign) if by_score else ("win", 1)
    tactics_values = tactics_odds.get_values()
    if sign * tactics_values[name] <= sign * learned_odds.get_values()[name]:
        return learned_odds
    substitute_odds = tactics_odds._replace(
        play="found",
        is_policy_proven=False,
        method=f"no play was found that does better than {preferences.tactics}",
        bounds=dict.fromkeys(tactics_odds.outcomes, TRIVIAL_BOUNDS) | {**learned_odds.bounds},
        intervals=tactics_odds.intervals
        or tactics_odds.bounds
        or {key: (value, value) for key, value in tactics_values.items()},
    )
    is_attainable = learned_odds.qualifiers.get(name) is not None
    return add_qualifiers(substitute_odds, name, is_attainable, preferences.sign)


def require_objective(setup: Setup, preferences: Preferences) -> None:
    """Raise `InputError` if no goal, score or tactics select the moves for a tied measure."""
    if not (preferences.goal or preferences.tactics or setup.plan.score):
        message = "this depends on the moves, and there is no win or score to choose them by"
        hint = "say what is played for, with --maximise, --minimise or --tactics"
        raise InputError("tied-moves", message, hint=hint)


@pause_gc()
def solve_scene(
    setup: Setup,
    preferences: Preferences,
    budget: Budget,
    basic: bool = False,
    can_estimate: bool = True,
) -> tuple[Odds, Portfolio]:
    """Return the odds of `setup` under `preferences` alone, and the portfolio that found them."""
    setup, objective = build_objective(setup, preferences)
    problem = Problem(
        setup,
        objective,
        budget,
        disclosed_slots=find_literal_starts(setup),
        values_only=not setup.plan.measure,
    )
    portfolio = Portfolio(problem, can_estimate)
    odds = portfolio.compute_odds(setup)
    if reason := None if basic else get_ceiling_reason(setup):
        odds = _to_upper_bound(odds, problem, reason)
    # Inexact values cannot prove a tie, so a tied measure may follow a suboptimal move.
    if odds.of and odds.method and (odds.of.tied or not odds.is_policy_proven):
        odds.of.discard_bounds(odds.method)
    if preferences.exact and not odds.exact:
        if budget.is_interrupted:
            raise KeyboardInterrupt
        raise BudgetError("limit", f"there is no exact figure: {odds.method}")
    for name in ("win", "score") if not odds.exact else ():
        if name in odds.outcomes and (odds.goal != (name,) if name == "win" else setup.plan.score):
            message = (
                f"an estimate's bounds use the name {quote_text(name)}, which is an outcome here"
            )
            span = setup.plan.rules.outcomes[name].step.span
            raise InputError("duplicate-name", message, span, "rename the outcome")
    odds = add_qualifiers(
        odds.with_score_sign(preferences.sign),
        "win" if objective.is_goal_first else "score",
        not (reason or problem.overridden_secrets or has_opponent(setup.plan)),
        preferences.sign,
    )
    return odds, portfolio


def _to_upper_bound(odds: Odds, problem: Problem, reason: str) -> Odds:
    """Mark `odds` as inexact because of `reason`.

    Extra information cannot hurt, so with no opponent the value is still an upper bound on the
    primary criterion.
    """
    unbounded_odds = odds.with_trivial_bounds(reason if odds.exact else f"{reason}; {odds.method}")
    is_unopposed = get_first_side(problem.setup.plan).issuperset(problem.players)
    if (
        not (is_unopposed and problem.objective.is_goal_first and odds.goal)
        or problem.overridden_secrets
    ):
        return unbounded_odds
    high = odds.win if odds.exact else odds.bounds["win"][1]
    return unbounded_odds._replace(
        bounds=derive_outcome_bounds(odds.outcomes, odds.goal, Fraction(0), high)
    )
