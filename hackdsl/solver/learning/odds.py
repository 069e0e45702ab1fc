"""Measure a strategy on fresh games, and state what that shows about best play."""

from collections import Counter

from hackdsl.solver.evaluate.sampled_odds import build_sampled_odds, to_lower_bound
from hackdsl.solver.explore.graph import Terminal
from hackdsl.solver.learning.search import StrategySearch, count_required_games
from hackdsl.solver.results import NONTERMINATING_OUTCOME, Odds

_SEED, _FIRST_GAMES, _BATCH_GAMES = 5, 2_000, 10_000
# The rest of the budget covers the game that crosses this limit.
_BUDGET_FRACTION = 0.96


def measure_strategy(search: StrategySearch, tally: Counter[Terminal], max_work: float) -> None:
    """Add games to `tally` until each probability is known to half a point, or work runs out."""
    program, budget = search.environment.actual_program, search.environment.budget
    program.activate_strategy(search.strategy)
    end = budget.used + min(max_work, _BUDGET_FRACTION * budget.remaining)
    required_count = _FIRST_GAMES
    while not tally or (tally.total() < required_count and budget.used < end):
        games = range(tally.total(), min(required_count, tally.total() + _BATCH_GAMES))
        tally += program.play_games(_SEED, games, max_work=max(0, int(end - budget.used)))
        required_count = count_required_games(_find_max_variance(search, tally))


def _find_max_variance(search: StrategySearch, tally: Counter[Terminal]) -> float:
    goal = search.environment.problem.objective.goal
    counts = Counter[str | None]()
    for terminal, count in tally.items():
        counts[terminal.outcome] += count
        counts[None] += count * (terminal.outcome in goal)
    return max(count * (tally.total() - count) for count in counts.values()) / tally.total() ** 2


def build_odds(search: StrategySearch, tally: Counter[Terminal]) -> Odds:
    environment, program = search.environment, search.environment.actual_program
    problem, method = environment.problem, _describe_method(search, tally.total())
    odds = build_sampled_odds(tally, program.plan, problem.objective.goal, method)
    if is_truncated := NONTERMINATING_OUTCOME in odds.outcomes:
        method += f"; those still going after {program.max_steps:,} steps count as unending"
        odds = odds._replace(method=method)
    if not program.was_policy_queried:
        # A game that was cut off might have ended in any way.
        return odds.with_trivial_bounds(method) if is_truncated else odds
    odds = odds._replace(play="found")
    if odds.of:
        odds.of.tied = not (problem.objective.goal or program.plan.score)
    if environment.is_lower_bound and not problem.overridden_secrets:
        return to_lower_bound(odds)
    return odds.with_trivial_bounds(method)


def _describe_method(search: StrategySearch, game_count: int) -> str:
    environment, problem = search.environment, search.environment.problem
    reason = (
        "the seats know different secrets" if problem.needs_equilibrium else "too large to solve"
    )
    reason = "stopped early" if problem.budget.is_interrupted else reason
    measurement = f"measured on {game_count:,} fresh games"
    if not environment.actual_program.was_policy_queried:
        return f"{reason}, so {measurement}"
    sides = " for both sides" if environment.is_opposed else ""
    tactics = f", which follows {name}" if (name := search.strategy.rule.tactics) else ""
    return f"{reason}, so this is the best play found{sides}{tactics}, {measurement}"
